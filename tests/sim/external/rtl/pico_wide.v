// PicoRV32 on a bus of 256 bits. With `bug_i`, a store lands in the wrong half of it.
module pico_wide #(
    parameter COMPRESSED_ISA = 0, ENABLE_MUL = 0, ENABLE_DIV = 0, PROGADDR_RESET = 0
) (
    input clk, resetn, bug_i, mem_ready,
    input [255:0] mem_rdata,
    output mem_valid, mem_instr,
    output [31:0] mem_addr, mem_wstrb,
    output [255:0] mem_wdata
);
  wire [31:0] data;
  wire [3:0] strobe;
  wire [2:0] word = mem_addr[4:2];

  picorv32 #(
      .COMPRESSED_ISA(COMPRESSED_ISA), .ENABLE_MUL(ENABLE_MUL), .ENABLE_DIV(ENABLE_DIV), .PROGADDR_RESET(PROGADDR_RESET)
  ) cpu (
      .clk(clk), .resetn(resetn), .mem_valid(mem_valid), .mem_instr(mem_instr), .mem_ready(mem_ready),
      .mem_addr(mem_addr), .mem_wdata(data), .mem_wstrb(strobe), .mem_rdata(mem_rdata[32*word+:32]), .irq(32'b0)
  );

  assign mem_wdata = {8{data}};
  assign mem_wstrb = {28'b0, strobe} << 4 * (word ^ {bug_i, 2'b0});
endmodule
