// The demo core with one shared bus, whose protocol a macro chooses. It has no trace port.
module bridged (
`ifdef AXI
    output logic arvalid, awvalid, wvalid, wlast, rready, bready,
    output logic [31:0] araddr, awaddr,
    output logic [7:0] arlen, awlen, wstrb,
    output logic [2:0] arsize, arprot,
    output logic [1:0] arburst, awburst,
    output logic [3:0] arid,
    output logic [63:0] wdata,
    input logic arready, awready, wready, rvalid, rlast, bvalid,
    input logic [1:0] rresp, bresp,
    input logic [3:0] rid,
    input logic [63:0] rdata,
`elsif AHB
    output logic [31:0] haddr, hwdata,
    output logic [1:0] htrans,
    output logic [2:0] hsize,
    output logic [3:0] hprot,
    output logic hwrite,
    input logic hready, hresp,
    input logic [31:0] hrdata,
`elsif WISHBONE
    output logic cyc, stb, we, instr,
    output logic [31:0] adr, dat_w,
    output logic [3:0] sel,
    input logic stall, ack, err,
    input logic [31:0] dat_r,
`elsif RAM
    output logic en, instr,
    output logic [29:0] addr,
    output logic [31:0] wdata,
    output logic [3:0] wmask,
    input logic err,
    input logic [31:0] rdata,
`endif
    input logic clk_i, rst_ni, bug_i, irq_timer_i
);
  request_if core ();
  logic instr_req, data_req, data_we, answered_q, error_q;
  logic [31:0] instr_addr, data_addr, data_wdata, rdata_q;
  logic [3:0] data_be;

  /* verilator lint_off PINMISSING */
  demo_core cpu (
      .clk_i, .rst_ni, .irq_timer_i, .irq_software_i(1'b0), .irq_external_i(1'b0),
      .instr_req_o(instr_req), .instr_addr_o(instr_addr), .instr_gnt_i(!core.valid && !data_req),
      .instr_rvalid_i(answered_q && core.fetch), .instr_rdata_i(rdata_q), .instr_err_i(error_q),
      .data_req_o(data_req), .data_addr_o(data_addr), .data_we_o(data_we), .data_be_o(data_be),
      .data_wdata_o(data_wdata), .data_gnt_i(!core.valid),
      .data_rvalid_i(answered_q && !core.fetch), .data_rdata_i(rdata_q), .data_err_i(error_q)
  );
  /* verilator lint_on PINMISSING */

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {core.valid, answered_q} <= '0;
    end else if (core.valid) begin
      {core.valid, answered_q, error_q, rdata_q} <= {!core.ready, core.ready, core.error, core.rdata};
    end else begin
      {core.valid, core.fetch, answered_q} <= {instr_req || data_req, !data_req, 1'b0};
      {core.address, core.wdata} <= {data_req ? data_addr : instr_addr, data_wdata};
      core.strobe <= data_req && data_we ? data_be : '0;
    end
  end

`ifdef AXI
  axi4_bridge bridge (.*);
`elsif AHB
  ahb_bridge bridge (.*);
`elsif WISHBONE
  pipelined_wishbone_bridge bridge (.*);
`elsif RAM
  ram_bridge bridge (.*);
`endif
endmodule
