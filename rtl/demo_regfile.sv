// 31 registers with two read ports, which see a write in the same cycle. Reset leaves them alone.
module demo_regfile (
    input logic clk_i,

    input  logic [ 4:0] rs1_i,
    output logic [31:0] rs1_value_o,
    input  logic [ 4:0] rs2_i,
    output logic [31:0] rs2_value_o,

    input logic [ 4:0] rd_i,       // x0 for no write
    input logic [31:0] rd_value_i
);

  logic [31:0] registers_q[1:31];

  assign rs1_value_o = rs1_i == '0 ? '0 : rs1_i == rd_i ? rd_value_i : registers_q[rs1_i];
  assign rs2_value_o = rs2_i == '0 ? '0 : rs2_i == rd_i ? rd_value_i : registers_q[rs2_i];

  always_ff @(posedge clk_i) begin
    if (rd_i != '0) registers_q[rd_i] <= rd_value_i;
  end

endmodule
