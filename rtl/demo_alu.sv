// The single-cycle arithmetic: RV32I's operations, branch conditions and multiplication.
module demo_alu (
    input  logic [ 2:0] funct3_i,
    input  logic        alternate_i,
    input  logic        multiply_i,
    input  logic [31:0] a_i,
    input  logic [31:0] b_i,
    output logic [31:0] result_o,
    output logic        condition_o
);

  logic less, less_unsigned;
  logic [63:0] product;

  assign less = $signed(a_i) < $signed(b_i);
  assign less_unsigned = a_i < b_i;
  assign condition_o = funct3_i[0] ^ (!funct3_i[2] ? a_i == b_i : funct3_i[1] ? less_unsigned : less);

  // mulh takes both operands as signed, and mulhsu the first.
  assign product = {{32{a_i[31] && funct3_i[1:0] != 2'b11}}, a_i} * {{32{b_i[31] && !funct3_i[1]}}, b_i};

  always_comb begin
    if (multiply_i) begin
      result_o = funct3_i[1:0] == 2'b00 ? product[31:0] : product[63:32];
    end else begin
      case (funct3_i)
        3'b000: result_o = alternate_i ? a_i - b_i : a_i + b_i;
        3'b001: result_o = a_i << b_i[4:0];
        3'b010: result_o = {31'b0, less};
        3'b011: result_o = {31'b0, less_unsigned};
        3'b100: result_o = a_i ^ b_i;
        3'b101: result_o = 32'($signed({alternate_i && a_i[31], a_i}) >>> b_i[4:0]);
        3'b110: result_o = a_i | b_i;
        3'b111: result_o = a_i & b_i;
      endcase
    end
  end

endmodule
