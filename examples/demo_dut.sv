// The demo core with its RVFI port gathered as rvscout wants it. Both examples use this.
module demo_dut (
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

    input logic [31:0] lines_i,  // as in `mip`

    output logic rvfi_valid_o,
    output rvscout_pkg::rvscout_rvfi_t rvfi_o
);

  logic [63:0] rvfi_order;
  logic [31:0] rvfi_insn, rvfi_pc_rdata, rvfi_pc_wdata, rvfi_rs1_rdata, rvfi_rs2_rdata, rvfi_rd_wdata;
  logic [31:0] rvfi_mem_addr, rvfi_mem_rdata, rvfi_mem_wdata;
  logic [4:0] rvfi_rs1_addr, rvfi_rs2_addr, rvfi_rd_addr;
  logic [3:0] rvfi_mem_rmask, rvfi_mem_wmask;
  logic [1:0] rvfi_mode, rvfi_ixl;
  logic rvfi_trap, rvfi_halt, rvfi_intr;

  demo_core core (
      .irq_software_i(lines_i[3]),
      .irq_timer_i(lines_i[7]),
      .irq_external_i(lines_i[11]),
      .rvfi_valid(rvfi_valid_o),
      .*
  );

  assign rvfi_o = '{
          order: rvfi_order,
          insn: 64'(rvfi_insn),
          trap: 64'(rvfi_trap),
          intr: 64'(rvfi_intr),
          mode: 64'(rvfi_mode),
          pc_rdata: 64'(rvfi_pc_rdata),
          pc_wdata: 64'(rvfi_pc_wdata),
          rs1_addr: 64'(rvfi_rs1_addr),
          rs1_rdata: 64'(rvfi_rs1_rdata),
          rs2_addr: 64'(rvfi_rs2_addr),
          rs2_rdata: 64'(rvfi_rs2_rdata),
          rd_addr: 64'(rvfi_rd_addr),
          rd_wdata: 64'(rvfi_rd_wdata),
          mem_addr: 64'(rvfi_mem_addr),
          mem_rmask: 64'(rvfi_mem_rmask),
          mem_wmask: 64'(rvfi_mem_wmask),
          mem_rdata: 64'(rvfi_mem_rdata),
          mem_wdata: 64'(rvfi_mem_wdata)
      };

endmodule
