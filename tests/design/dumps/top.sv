package p;
  typedef enum logic [1:0] {Idle, Busy = 2} state_t;
  typedef struct packed {logic [2:0] a; state_t b;} pair_t;
  localparam int Depth = 2, Off = 3;
endpackage
module leaf #(parameter int W = 1) (input [W-1:0] in, output out);
  assign out = ^in;
endmodule
module top import p::*; #(parameter bit Off = 0, parameter state_t Start = Idle) (
    input clk, mode, x, input state_t state, input pair_t pair, input [3:0] array[Depth], output logic [7:4] y);
  wire copy = ~mode;
  wire [1:0] zero = 0;
  for (genvar i = 0; i < 2; i++) begin : lane
    leaf #(.W(2)) a (.in(pair.a[i+:2]), .out());
  end
  leaf b (.in(copy), .out());
  leaf c (.in(1'b1), .out());
  always @(posedge clk) begin
    if (Off && x) begin
      if (state == Busy) y <= 1;
    end
    if (!mode) y <= 2;
    else begin
      if (x) y <= 3;
    end
  end
endmodule
