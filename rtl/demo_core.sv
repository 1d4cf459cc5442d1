// An RV32IMC core with machine and user modes: five stages, single issue, in order.
//
//   IF   fetches through the instruction cache
//   ID   decodes, reads registers, and predicts jumps and backward branches as taken
//   EX   computes, and resolves branches; results are forwarded to it from MEM and WB
//   MEM  accesses memory and CSRs, and commits or traps
//   WB   writes the register, and reports on RVFI
//
// Both buses are OBI: a request is held until its grant, and answered later.
module demo_core
  import demo_pkg::*;
#(
    parameter logic [31:0] ResetAddress = 32'h8000_0000
) (
    input logic clk_i,
    input logic rst_ni,

    output logic        instr_req_o,
    output logic [31:0] instr_addr_o,
    input  logic        instr_gnt_i,
    input  logic        instr_rvalid_i,
    input  logic [31:0] instr_rdata_i,
    input  logic        instr_err_i,

    output logic        data_req_o,
    output logic [31:0] data_addr_o,
    output logic        data_we_o,
    output logic [ 3:0] data_be_o,
    output logic [31:0] data_wdata_o,
    input  logic        data_gnt_i,
    input  logic        data_rvalid_i,
    input  logic [31:0] data_rdata_i,
    input  logic        data_err_i,

    input logic irq_software_i,
    input logic irq_timer_i,
    input logic irq_external_i,

    output logic        rvfi_valid,
    output logic [63:0] rvfi_order,
    output logic [31:0] rvfi_insn,
    output logic        rvfi_trap,
    output logic        rvfi_halt,
    output logic        rvfi_intr,
    output logic [ 1:0] rvfi_mode,
    output logic [ 1:0] rvfi_ixl,
    output logic [ 4:0] rvfi_rs1_addr,
    output logic [ 4:0] rvfi_rs2_addr,
    output logic [31:0] rvfi_rs1_rdata,
    output logic [31:0] rvfi_rs2_rdata,
    output logic [ 4:0] rvfi_rd_addr,
    output logic [31:0] rvfi_rd_wdata,
    output logic [31:0] rvfi_pc_rdata,
    output logic [31:0] rvfi_pc_wdata,
    output logic [31:0] rvfi_mem_addr,
    output logic [ 3:0] rvfi_mem_rmask,
    output logic [ 3:0] rvfi_mem_wmask,
    output logic [31:0] rvfi_mem_rdata,
    output logic [31:0] rvfi_mem_wdata
);

  logic id_redirect, ex_redirect, mem_redirect;  // each kills the stages before it
  logic [31:1] id_target, ex_next_pc, mem_next_pc;
  logic ex_stall, mem_stall;

  logic machine, data_machine;
  pmp_config_t pmp_configs[PmpEntries];
  logic [33:2] pmp_addresses[PmpEntries];

  logic ex_valid_q, ex_predicted_q, ex_second_fault_q;
  control_t ex_q;
  alu_control_t ex_alu_q;
  logic [31:1] ex_pc_q, ex_target_q;
  logic [31:0] ex_bits_q, ex_imm_q, ex_rs1_q, ex_rs2_q;

  logic mem_valid_q, mem_started_q;
  control_t mem_q;
  logic [31:1] mem_pc_q, mem_next_pc_q;
  logic [31:0] mem_bits_q, mem_rs1_q, mem_rs2_q;
  logic [31:0] mem_result_q;  // or the address of an access, or of a fetch that faulted

  logic [4:0] wb_rd_q;  // x0 for none
  logic [31:0] wb_value_q;

  // IF

  logic cache_flush, cache_request, cache_ready, cache_valid, cache_error;
  logic [31:2] cache_address;
  logic [31:0] cache_word;
  logic id_valid, id_spans, id_first_error, id_second_error, id_advance;
  logic [31:1] id_pc;
  logic [31:0] id_bits;

  assign instr_addr_o[1:0] = 2'b00;

  demo_icache icache (
      .clk_i,
      .rst_ni,
      .flush_i(cache_flush),
      .request_i(cache_request),
      .address_i(cache_address),
      .ready_o(cache_ready),
      .valid_o(cache_valid),
      .word_o(cache_word),
      .error_o(cache_error),
      .bus_req_o(instr_req_o),
      .bus_addr_o(instr_addr_o[31:2]),
      .bus_gnt_i(instr_gnt_i),
      .bus_rvalid_i(instr_rvalid_i),
      .bus_rdata_i(instr_rdata_i),
      .bus_err_i(instr_err_i)
  );

  demo_fetch #(
      .ResetAddress(ResetAddress)
  ) fetch (
      .clk_i,
      .rst_ni,
      .redirect_i(mem_redirect || ex_redirect || id_redirect),
      .target_i(mem_redirect ? mem_next_pc : ex_redirect ? ex_next_pc : id_target),
      .valid_o(id_valid),
      .pc_o(id_pc),
      .bits_o(id_bits),
      .spans_o(id_spans),
      .first_error_o(id_first_error),
      .second_error_o(id_second_error),
      .take_i(id_advance),
      .cache_request_o(cache_request),
      .cache_address_o(cache_address),
      .cache_ready_i(cache_ready),
      .cache_valid_i(cache_valid),
      .cache_word_i(cache_word),
      .cache_error_i(cache_error)
  );

  // ID

  logic [31:0] id_expanded, id_imm, id_rs1, id_rs2;
  control_t id_decoded, id;
  alu_control_t id_alu;
  logic id_first_fault, id_second_fault, id_predicted, id_hazard;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [2:0] id_first_xwr, id_second_xwr, mem_xwr;
  /* verilator lint_on UNUSEDSIGNAL */

  demo_expander expander (
      .bits_i(id_bits),
      .bits_o(id_expanded)
  );

  demo_decoder decoder (
      .bits_i(id_expanded),
      .control_o(id_decoded),
      .alu_o(id_alu),
      .imm_o(id_imm)
  );

  demo_regfile regfile (
      .clk_i,
      .rs1_i(id.rs1),
      .rs1_value_o(id_rs1),
      .rs2_i(id.rs2),
      .rs2_value_o(id_rs2),
      .rd_i(wb_rd_q),
      .rd_value_i(wb_value_q)
  );

  // A write to the PMP, or a change of mode, fetches again, so these checks are never stale.
  demo_pmp first_pmp (
      .configs_i(pmp_configs),
      .addresses_i(pmp_addresses),
      .word_i(id_pc[31:2]),
      .machine_i(machine),
      .xwr_o(id_first_xwr)
  );

  demo_pmp second_pmp (
      .configs_i(pmp_configs),
      .addresses_i(pmp_addresses),
      .word_i(id_pc[31:2] + 30'd1),
      .machine_i(machine),
      .xwr_o(id_second_xwr)
  );

  assign id_first_fault = id_first_error || !id_first_xwr[2];
  assign id_second_fault = id_spans && (id_second_error || !id_second_xwr[2]);
  assign id = id_first_fault || id_second_fault ? '{action: DoFetchFault, default: '0} : id_decoded;

  // Loads and CSR reads give their result in MEM, too late to forward to the next instruction.
  assign id_hazard = ex_valid_q && ex_q.action inside {DoLoad, DoCsr} && ex_q.rd != '0 &&
                     (ex_q.rd == id.rs1 || ex_q.rd == id.rs2);
  assign id_advance = id_valid && !id_hazard && !ex_stall;
  assign id_predicted = id.action == DoJal || (id.action == DoBranch && id_imm[31]);
  assign id_target = id_pc + id_imm[31:1];
  assign id_redirect = id_advance && id_predicted;

  // EX

  logic [31:0] ex_rs1, ex_rs2, ex_alu_result, ex_quotient, ex_address, ex_result;
  logic [31:1] ex_sequential_pc;
  logic ex_condition, ex_taken, ex_divides, ex_divided;

  function automatic logic [31:0] forwarded(logic [4:0] source, logic [31:0] value);
    if (source == '0) forwarded = value;
    else if (mem_valid_q && source == mem_q.rd) forwarded = mem_result_q;
    else if (source == wb_rd_q) forwarded = wb_value_q;
    else forwarded = value;
  endfunction

  always_comb begin
    ex_rs1 = forwarded(ex_q.rs1, ex_rs1_q);
    ex_rs2 = forwarded(ex_q.rs2, ex_rs2_q);
  end

  demo_alu alu (
      .funct3_i(ex_q.funct3),
      .alternate_i(ex_alu_q.alternate),
      .multiply_i(ex_q.action == DoMul),
      .a_i(ex_alu_q.a_is_pc ? {ex_pc_q, 1'b0} : ex_rs1),
      .b_i(ex_alu_q.b_is_imm ? ex_imm_q : ex_rs2),
      .result_o(ex_alu_result),
      .condition_o(ex_condition)
  );

  demo_divider divider (
      .clk_i,
      .rst_ni,
      .active_i(ex_divides),
      .leave_i(!ex_stall || mem_redirect),
      .unsigned_i(ex_q.funct3[0]),
      .remainder_i(ex_q.funct3[1]),
      .a_i(ex_rs1),
      .b_i(ex_rs2),
      .done_o(ex_divided),
      .result_o(ex_quotient)
  );

  assign ex_divides = ex_valid_q && ex_q.action == DoDiv;
  assign ex_stall = mem_stall || (ex_divides && !ex_divided);
  assign ex_address = ex_rs1 + ex_imm_q;
  assign ex_sequential_pc = ex_pc_q + (ex_bits_q[1:0] == 2'b11 ? 31'd2 : 31'd1);
  assign ex_taken = ex_q.action inside {DoJal, DoJalr} || (ex_q.action == DoBranch && ex_condition);
  assign ex_next_pc = !ex_taken ? ex_sequential_pc : ex_q.action == DoJalr ? ex_address[31:1] : ex_target_q;
  assign ex_redirect = ex_valid_q && !ex_stall && ex_taken != ex_predicted_q;

  always_comb begin
    case (ex_q.action)
      DoDiv: ex_result = ex_quotient;
      DoJal, DoJalr: ex_result = {ex_sequential_pc, 1'b0};
      DoLoad, DoStore: ex_result = ex_address;
      DoFetchFault: ex_result = {ex_pc_q + {30'b0, ex_second_fault_q}, 1'b0};
      default: ex_result = ex_alu_result;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (ex_stall) begin
      // What is being forwarded will have left the pipeline by the time the stall ends.
      {ex_rs1_q, ex_rs2_q} <= {ex_rs1, ex_rs2};
    end else if (id_advance) begin
      {ex_rs1_q, ex_rs2_q} <= {id_rs1, id_rs2};
      {ex_q, ex_alu_q, ex_imm_q} <= {id, id_alu, id_imm};
      {ex_pc_q, ex_bits_q, ex_target_q} <= {id_pc, id_bits, id_target};
      {ex_predicted_q, ex_second_fault_q} <= {id_predicted, !id_first_fault};
    end
  end

  // MEM

  logic mem_interrupt, mem_exception, mem_trap, mem_commit;
  logic mem_accesses, mem_misaligned, mem_refused, mem_active, mem_done;
  logic csr_writes, csr_legal, csr_is_pmp, wake, wants_interrupt, wfi_traps;
  cause_e mem_cause;
  logic [31:0] mem_tval, mem_loaded, mem_value, csr_value;
  logic [31:2] handler;
  logic [31:1] mepc;

  demo_pmp data_pmp (
      .configs_i(pmp_configs),
      .addresses_i(pmp_addresses),
      .word_i(mem_result_q[31:2]),
      .machine_i(data_machine),
      .xwr_o(mem_xwr)
  );

  demo_lsu lsu (
      .clk_i,
      .rst_ni,
      .active_i(mem_active),
      .funct3_i(mem_q.funct3),
      .offset_i(mem_result_q[1:0]),
      .store_value_i(mem_rs2_q),
      .misaligned_o(mem_misaligned),
      .done_o(mem_done),
      .load_value_o(mem_loaded),
      .bus_req_o(data_req_o),
      .bus_be_o(data_be_o),
      .bus_wdata_o(data_wdata_o),
      .bus_gnt_i(data_gnt_i),
      .bus_rvalid_i(data_rvalid_i),
      .bus_rdata_i(data_rdata_i)
  );

  demo_csrs csrs (
      .clk_i,
      .rst_ni,
      .lines_i({irq_external_i, irq_timer_i, irq_software_i}),
      .number_i(mem_bits_q[31:20]),
      .operation_i(mem_q.funct3[1:0]),
      .writes_i(csr_writes),
      .operand_i(mem_q.funct3[2] ? {27'b0, mem_bits_q[19:15]} : mem_rs1_q),
      .value_o(csr_value),
      .legal_o(csr_legal),
      .is_pmp_o(csr_is_pmp),
      .commit_i(mem_commit),
      .access_i(mem_q.action == DoCsr),
      .mret_i(mem_q.action == DoMret),
      .trap_i(mem_trap),
      .cause_i(mem_cause),
      .pc_i(mem_pc_q),
      .tval_i(mem_interrupt ? '0 : mem_tval),
      .wake_o(wake),
      .wants_interrupt_o(wants_interrupt),
      .interrupt_i(mem_interrupt),
      .handler_o(handler),
      .mepc_o(mepc),
      .machine_o(machine),
      .data_machine_o(data_machine),
      .wfi_traps_o(wfi_traps),
      .pmp_configs_o(pmp_configs),
      .pmp_addresses_o(pmp_addresses)
  );

  // An interrupt takes an instruction's place, unless that has begun to access the bus or to sleep.
  assign mem_interrupt = mem_valid_q && !mem_started_q && wants_interrupt;
  assign csr_writes = !mem_q.funct3[1] || mem_bits_q[19:15] != '0;
  assign data_we_o = mem_q.action == DoStore;
  assign data_addr_o = mem_result_q;
  assign mem_accesses = mem_q.action inside {DoLoad, DoStore};
  assign mem_refused = mem_misaligned || !mem_xwr[{1'b0, data_we_o}];
  assign mem_active = mem_valid_q && mem_accesses && !mem_refused && !mem_interrupt;

  always_comb begin
    {mem_exception, mem_cause, mem_tval} = {1'b1, CauseIllegal, mem_bits_q};
    case (mem_q.action)
      DoIllegal: ;
      DoFetchFault: {mem_cause, mem_tval} = {CauseFetchFault, mem_result_q};
      DoEbreak: {mem_cause, mem_tval} = {CauseBreakpoint, mem_pc_q, 1'b0};
      DoEcall: {mem_cause, mem_tval} = {machine ? CauseMachineEcall : CauseUserEcall, 32'b0};
      DoCsr: mem_exception = !csr_legal;
      DoMret: mem_exception = !machine;
      DoWfi: mem_exception = wfi_traps;
      DoLoad, DoStore: begin
        mem_exception = mem_refused || (mem_done && data_err_i);
        mem_tval = mem_result_q;
        if (data_we_o) mem_cause = mem_misaligned ? CauseStoreMisaligned : CauseStoreFault;
        else mem_cause = mem_misaligned ? CauseLoadMisaligned : CauseLoadFault;
      end
      default: mem_exception = 1'b0;
    endcase
  end

  assign mem_trap = mem_interrupt || (mem_valid_q && mem_exception);
  assign mem_stall = mem_valid_q && !mem_trap && (mem_accesses ? !mem_done : mem_q.action == DoWfi && !wake);
  assign mem_commit = mem_valid_q && !mem_trap && !mem_stall;
  assign mem_value = mem_q.action == DoLoad ? mem_loaded : mem_q.action == DoCsr ? csr_value : mem_result_q;
  assign cache_flush = mem_commit && mem_q.action == DoFenceI;
  assign mem_redirect = mem_trap || cache_flush ||
                        (mem_commit && (mem_q.action == DoMret || (mem_q.action == DoCsr && csr_writes && csr_is_pmp)));
  assign mem_next_pc = mem_trap ? {handler, 1'b0} : mem_q.action == DoMret ? mepc : mem_next_pc_q;

  always_ff @(posedge clk_i) begin
    if (ex_valid_q && !ex_stall) begin
      {mem_q, mem_pc_q, mem_next_pc_q, mem_bits_q} <= {ex_q, ex_pc_q, ex_next_pc, ex_bits_q};
      {mem_rs1_q, mem_rs2_q, mem_result_q} <= {ex_rs1, ex_rs2, ex_result};
    end
    if (mem_commit) wb_value_q <= mem_value;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {ex_valid_q, mem_valid_q, mem_started_q, wb_rd_q} <= '0;
    end else begin
      ex_valid_q <= !mem_redirect && !ex_redirect && (ex_stall ? ex_valid_q : id_advance);
      mem_valid_q <= !mem_redirect && (mem_stall || (ex_valid_q && !ex_stall));
      mem_started_q <= mem_stall;
      wb_rd_q <= mem_commit ? mem_q.rd : '0;
    end
  end

  // WB

  logic entered_handler_q;
  logic mem_retires;

  assign mem_retires = mem_valid_q && !mem_stall && !mem_interrupt;
  assign rvfi_halt = 1'b0;
  assign rvfi_ixl = 2'b01;
  assign rvfi_rd_addr = wb_rd_q;
  assign rvfi_rd_wdata = wb_rd_q != '0 ? wb_value_q : '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {rvfi_valid, rvfi_order, entered_handler_q} <= '0;
    end else begin
      rvfi_valid <= mem_retires;
      if (rvfi_valid) rvfi_order <= rvfi_order + 64'd1;
      if (mem_trap || mem_commit) entered_handler_q <= mem_trap;
    end
  end

  always_ff @(posedge clk_i) begin
    if (mem_retires) begin
      {rvfi_insn, rvfi_trap, rvfi_intr, rvfi_mode} <= {mem_bits_q, mem_trap, entered_handler_q, {2{machine}}};
      {rvfi_rs1_addr, rvfi_rs1_rdata} <= {mem_q.rs1, mem_rs1_q};
      {rvfi_rs2_addr, rvfi_rs2_rdata} <= {mem_q.rs2, mem_rs2_q};
      {rvfi_pc_rdata, rvfi_pc_wdata} <= {mem_pc_q, 1'b0, mem_next_pc, 1'b0};
      {rvfi_mem_addr, rvfi_mem_rdata, rvfi_mem_wdata} <= {mem_result_q[31:2], 2'b00, data_rdata_i, data_wdata_o};
      rvfi_mem_rmask <= mem_commit && mem_q.action == DoLoad ? data_be_o : '0;
      rvfi_mem_wmask <= mem_commit && mem_q.action == DoStore ? data_be_o : '0;
    end
  end

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (!rst_ni) !(mem_stall && mem_redirect));

  interrupt_kills_divide: cover property (@(posedge clk_i) mem_interrupt && ex_divides);
  interrupt_waits_for_bus_error: cover property (@(posedge clk_i) wants_interrupt && mem_done && data_err_i);
  trap_beats_misprediction: cover property (@(posedge clk_i) mem_trap && ex_redirect);
  flush_during_fetch: cover property (@(posedge clk_i) cache_flush && !cache_ready);
`endif

endmodule
