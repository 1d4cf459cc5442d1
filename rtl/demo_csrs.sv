// The machine-mode CSRs, the privilege mode, and the choice of interrupt. Everything here changes
// in the cycle in which an instruction commits or traps.
module demo_csrs
  import demo_pkg::*;
(
    input logic        clk_i,
    input logic        rst_ni,
    input interrupts_t lines_i,

    input  logic [11:0] number_i,
    input  logic [ 1:0] operation_i,  // write, set or clear, as in funct3
    input  logic        writes_i,
    input  logic [31:0] operand_i,
    output logic [31:0] value_o,
    output logic        legal_o,
    output logic        is_pmp_o,

    input logic        commit_i,
    input logic        access_i,    // the instruction is a CSR access
    input logic        mret_i,
    input logic        trap_i,
    input cause_e      cause_i,
    input logic [31:1] pc_i,
    input logic [31:0] tval_i,

    output logic        wake_o,
    output logic        wants_interrupt_o,
    input  logic        interrupt_i,        // the trap is that interrupt
    output logic [31:2] handler_o,
    output logic [31:1] mepc_o,

    output logic               machine_o,
    output logic               data_machine_o,
    output logic               wfi_traps_o,
    output pmp_config_t        pmp_configs_o  [PmpEntries],
    output logic        [33:2] pmp_addresses_o[PmpEntries]
);

  localparam logic [31:0] Misa = 32'h4010_1104;  // RV32IMC, with user mode

  logic mie_q, mpie_q, mpp_q, mprv_q, tw_q;  // mstatus; MPP is set for machine mode
  interrupts_t enabled_q, pending_q, active;
  logic [31:2] vector_q;
  logic vectored_q;
  logic [31:0] mscratch_q, mtval_q;
  logic cause_interrupt_q;
  logic [3:0] cause_q, interrupt_code;
  logic [63:0] mcycle_q, minstret_q;
  logic [1:0] inhibited_q, visible_q;  // instret, then cycle

  logic exists, write;
  logic [31:0] new_value;

  function automatic logic [31:0] spread(interrupts_t lines);
    return {20'b0, lines.external, 3'b0, lines.timer, 3'b0, lines.software, 3'b0};
  endfunction

  assign active = enabled_q & pending_q;
  assign wake_o = active != '0;
  assign wants_interrupt_o = wake_o && (mie_q || !machine_o);
  assign interrupt_code = active.external ? 4'd11 : active.software ? 4'd3 : 4'd7;
  assign handler_o = vector_q + (vectored_q && interrupt_i ? {26'b0, interrupt_code} : '0);
  assign data_machine_o = mprv_q ? mpp_q : machine_o;
  assign wfi_traps_o = tw_q && !machine_o;

  always_comb begin
    exists  = 1'b1;
    value_o = '0;
    casez (number_i)
      12'h300: value_o = {10'b0, tw_q, 3'b0, mprv_q, 4'b0, {2{mpp_q}}, 3'b0, mpie_q, 3'b0, mie_q, 3'b0};
      12'h301: value_o = Misa;
      12'h304: value_o = spread(enabled_q);
      12'h305: value_o = {vector_q, 1'b0, vectored_q};
      12'h306: value_o = {29'b0, visible_q[1], 1'b0, visible_q[0]};
      12'h320: value_o = {29'b0, inhibited_q[1], 1'b0, inhibited_q[0]};
      12'h340: value_o = mscratch_q;
      12'h341: value_o = {mepc_o, 1'b0};
      12'h342: value_o = {cause_interrupt_q, 27'b0, cause_q};
      12'h343: value_o = mtval_q;
      12'h344: value_o = spread(pending_q);
      12'h3a0: begin
        for (int i = 0; i < PmpEntries; i++) begin
          value_o[8*i+:8] = {pmp_configs_o[i].locked, 2'b00, pmp_configs_o[i].matching, pmp_configs_o[i].xwr};
        end
      end
      12'b0011_1011_00??: value_o = pmp_addresses_o[number_i[1:0]];
      12'hb00, 12'hc00: value_o = mcycle_q[31:0];
      12'hb80, 12'hc80: value_o = mcycle_q[63:32];
      12'hb02, 12'hc02: value_o = minstret_q[31:0];
      12'hb82, 12'hc82: value_o = minstret_q[63:32];
      default: begin
        // These read as zero: menvcfg, mstatush, further counters and PMP entries, and the IDs.
        exists = number_i inside {12'h30a, 12'h310, 12'h31a, [12'h323 : 12'h33f], [12'h3a1 : 12'h3a3],
                                  [12'h3b4 : 12'h3bf], [12'hb03 : 12'hb1f], [12'hb83 : 12'hb9f], [12'hf11 : 12'hf15]};
      end
    endcase
  end

  // The only user-mode CSRs are the counters.
  assign legal_o = exists && !(writes_i && number_i[11:10] == 2'b11) &&
                   (machine_o || (number_i[9:8] == 2'b00 && visible_q[number_i[1]]));
  assign is_pmp_o = number_i[11:5] == 7'b0011_101;
  assign write = commit_i && access_i && writes_i;
  assign new_value = !operation_i[1] ? operand_i : operation_i[0] ? value_o & ~operand_i : value_o | operand_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      machine_o <= 1'b1;
      {mie_q, mpie_q, mpp_q, mprv_q, tw_q} <= '0;
      {enabled_q, pending_q, inhibited_q, visible_q} <= '0;
      {vector_q, vectored_q, cause_interrupt_q, cause_q} <= '0;
    end else begin
      pending_q <= lines_i;
      if (trap_i) begin
        {machine_o, mpp_q} <= {1'b1, machine_o};
        {mie_q, mpie_q} <= {1'b0, mie_q};
        {cause_interrupt_q, cause_q} <= {interrupt_i, interrupt_i ? interrupt_code : cause_i};
      end else if (commit_i && mret_i) begin
        {machine_o, mpp_q} <= {mpp_q, 1'b0};
        {mie_q, mpie_q} <= {mpie_q, 1'b1};
        if (!mpp_q) mprv_q <= 1'b0;
      end else if (write) begin
        case (number_i)
          12'h300: begin
            {tw_q, mprv_q, mpie_q, mie_q} <= {new_value[21], new_value[17], new_value[7], new_value[3]};
            mpp_q <= &new_value[12:11];
          end
          12'h304: enabled_q <= {new_value[11], new_value[7], new_value[3]};
          12'h305: {vector_q, vectored_q} <= {new_value[31:2], new_value[0]};
          12'h306: visible_q <= {new_value[2], new_value[0]};
          12'h320: inhibited_q <= {new_value[2], new_value[0]};
          12'h342: {cause_interrupt_q, cause_q} <= {new_value[31], new_value[3:0]};
          default: ;
        endcase
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (trap_i) {mepc_o, mtval_q} <= {pc_i, tval_i};
    else if (write && number_i == 12'h341) mepc_o <= new_value[31:1];
    else if (write && number_i == 12'h343) mtval_q <= new_value;
    if (write && number_i == 12'h340) mscratch_q <= new_value;
  end

  // A write to either half of a counter takes the place of its increment.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      mcycle_q   <= '0;
      minstret_q <= '0;
    end else begin
      if (write && number_i == 12'hb00) mcycle_q[31:0] <= new_value;
      else if (write && number_i == 12'hb80) mcycle_q[63:32] <= new_value;
      else if (!inhibited_q[0]) mcycle_q <= mcycle_q + 64'd1;

      if (write && number_i == 12'hb02) minstret_q[31:0] <= new_value;
      else if (write && number_i == 12'hb82) minstret_q[63:32] <= new_value;
      else if (commit_i && !inhibited_q[1]) minstret_q <= minstret_q + 64'd1;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pmp_configs_o   <= '{default: pmp_config_t'('0)};
      pmp_addresses_o <= '{default: '0};
    end else if (write) begin
      for (int i = 0; i < PmpEntries; i++) begin
        automatic logic [1:0] above = 2'(i + 1);
        automatic logic bounds_locked = above != '0 && pmp_configs_o[above].locked &&
                                        pmp_configs_o[above].matching == PmpTor;
        if (!pmp_configs_o[i].locked) begin
          // Write without read is reserved, and reads back as neither.
          if (number_i == 12'h3a0) begin
            pmp_configs_o[i] <= {new_value[8*i+7], new_value[8*i+2+:3], &new_value[8*i+:2], new_value[8*i]};
          end
          if (number_i == 12'h3b0 + 12'(i) && !bounds_locked) pmp_addresses_o[i] <= new_value;
        end
      end
    end
  end

endmodule
