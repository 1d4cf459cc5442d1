// PicoRV32 behind the protocols that no core which Icarus can compile speaks. Whatever carries nothing
// is unknown. `bug_i[0]` makes it break a rule, and `bug_i[1]` makes a store's address unknown.
module pico_bridged #(
    parameter PROTOCOL = "obi",
    parameter COMPRESSED_ISA = 0, ENABLE_MUL = 0, ENABLE_DIV = 0, PROGADDR_RESET = 0
) (
    input clk, resetn,
    input [1:0] bug_i,
    input accept, answer,
    input [31:0] rdata,
    output request, busy, we, instr,
    output [1:0] htrans,
    output [2:0] hsize,
    output [3:0] lanes,
    output [33:2] address,
    output [31:0] wdata
);
  localparam AHB = PROTOCOL == "ahb-lite", RAM = PROTOCOL == "ram";
  wire fetch;
  wire [31:0] word, data;
  wire [3:0] strobe;
  reg sent, refused;

  wire ready = sent && (RAM || (AHB ? accept : answer));
  wire [1:0] offset = AHB && we ? {strobe[1:0] == 0, strobe == 2 || strobe == 8} : 0;

  picorv32 #(
      .COMPRESSED_ISA(COMPRESSED_ISA), .ENABLE_MUL(ENABLE_MUL), .ENABLE_DIV(ENABLE_DIV), .PROGADDR_RESET(PROGADDR_RESET)
  ) cpu (
      .clk(clk), .resetn(resetn), .mem_valid(busy), .mem_instr(fetch), .mem_ready(ready), .mem_addr(word),
      .mem_wdata(data), .mem_wstrb(strobe), .mem_rdata(rdata), .irq(32'b0)
  );

  assign request = busy && !sent && !(bug_i[0] && refused);
  assign htrans = {request, 1'b0};
  assign {we, instr} = request ? {strobe != 0, fetch} : 2'bx;
  assign address = request && !(bug_i[1] && we) ? word + offset : 32'bx;
  assign lanes = request ? strobe : 4'bx;
  assign hsize = !request ? 3'bx : bug_i[0] ? 3 : !we || strobe == 15 ? 2 : strobe == 3 || strobe == 12 ? 1 : 0;
  assign wdata = {strobe[3] ? data[31:24] : 8'bx, strobe[2] ? data[23:16] : 8'bx,
                  strobe[1] ? data[15:8] : 8'bx, strobe[0] ? data[7:0] : 8'bx};

  always @(posedge clk) begin
    refused <= resetn && request && !accept && !RAM;
    sent <= resetn && !ready && (sent || (request && (accept || RAM)));
  end
endmodule
