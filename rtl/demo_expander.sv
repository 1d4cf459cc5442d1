// Turns a compressed instruction into the one that it stands for. Illegal and reserved encodings
// become zero, which the decoder refuses.
module demo_expander
  import demo_pkg::*;
(
    input  logic [31:0] bits_i,
    output logic [31:0] bits_o
);

  localparam logic [4:0] Zero = 5'd0, Ra = 5'd1, Sp = 5'd2;

  always_comb begin
    automatic logic [15:0] c = bits_i[15:0];
    automatic logic [4:0] rd = c[11:7];
    automatic logic [4:0] rs2 = c[6:2];
    automatic logic [4:0] rs1_short = {2'b01, c[9:7]};
    automatic logic [4:0] rs2_short = {2'b01, c[4:2]};
    automatic logic [11:0] imm = {{7{c[12]}}, c[6:2]};

    bits_o = '0;
    casez ({c[1:0], c[15:13]})
      5'b00_000: begin  // c.addi4spn
        if (c[12:5] != '0) bits_o = {2'b0, c[10:7], c[12:11], c[5], c[6], 2'b0, Sp, 3'b000, rs2_short, OpImm};
      end
      5'b00_010: bits_o = {5'b0, c[5], c[12:10], c[6], 2'b0, rs1_short, 3'b010, rs2_short, OpLoad};
      5'b00_110: bits_o = {5'b0, c[5], c[12], rs2_short, rs1_short, 3'b010, c[11:10], c[6], 2'b0, OpStore};

      5'b01_000: bits_o = {imm, rd, 3'b000, rd, OpImm};  // c.addi
      5'b01_?01: begin  // c.jal, c.j
        bits_o = {c[12], c[8], c[10:9], c[6], c[7], c[2], c[11], c[5:3], {9{c[12]}}, c[15] ? Zero : Ra, OpJal};
      end
      5'b01_010: bits_o = {imm, Zero, 3'b000, rd, OpImm};  // c.li
      5'b01_011: begin  // c.addi16sp, c.lui
        if (imm == '0) bits_o = '0;
        else if (rd == Sp) bits_o = {{3{c[12]}}, c[4:3], c[5], c[2], c[6], 4'b0, Sp, 3'b000, Sp, OpImm};
        else bits_o = {{8{c[12]}}, imm, rd, OpLui};
      end
      5'b01_100: begin
        casez ({c[12:10], c[6:5]})
          5'b00?_??: bits_o = {1'b0, c[10], 5'b0, rs2, rs1_short, 3'b101, rs1_short, OpImm};  // c.srli, c.srai
          5'b?10_??: bits_o = {imm, rs1_short, 3'b111, rs1_short, OpImm};  // c.andi
          5'b011_00: bits_o = {7'b0100000, rs2_short, rs1_short, 3'b000, rs1_short, OpReg};  // c.sub
          5'b011_01: bits_o = {7'b0, rs2_short, rs1_short, 3'b100, rs1_short, OpReg};  // c.xor
          5'b011_1?: bits_o = {7'b0, rs2_short, rs1_short, 2'b11, c[5], rs1_short, OpReg};  // c.or, c.and
          default:   bits_o = '0;
        endcase
      end
      5'b01_11?: begin  // c.beqz, c.bnez
        bits_o = {{4{c[12]}}, c[6:5], c[2], Zero, rs1_short, 2'b00, c[13], c[11:10], c[4:3], c[12], OpBranch};
      end

      5'b10_000: if (!c[12]) bits_o = {7'b0, rs2, rd, 3'b001, rd, OpImm};  // c.slli
      5'b10_010: if (rd != Zero) bits_o = {4'b0, c[3:2], c[12], c[6:4], 2'b0, Sp, 3'b010, rd, OpLoad};
      5'b10_100: begin
        if (rs2 != Zero) bits_o = {7'b0, rs2, c[12] ? rd : Zero, 3'b000, rd, OpReg};  // c.add, c.mv
        else if (rd != Zero) bits_o = {12'b0, rd, 3'b000, c[12] ? Ra : Zero, OpJalr};  // c.jalr, c.jr
        else if (c[12]) bits_o = {12'd1, 13'b0, OpSystem};  // c.ebreak
      end
      5'b10_110: bits_o = {4'b0, c[8:7], c[12], rs2, Sp, 3'b010, c[11:9], 2'b0, OpStore};

      5'b11_???: bits_o = bits_i;
      default:   bits_o = '0;
    endcase
  end

endmodule
