// Decodes RV32IM, Zicsr, Zifencei and the machine-mode instructions.
module demo_decoder
  import demo_pkg::*;
(
    input  logic [31:0]  bits_i,
    output control_t     control_o,
    output alu_control_t alu_o,
    output logic [31:0]  imm_o
);

  always_comb begin
    automatic logic [2:0] funct3 = bits_i[14:12];
    automatic logic [6:0] funct7 = bits_i[31:25];
    automatic logic legal = 1'b1;

    // Most instructions write rd from rs1 and a 12-bit immediate.
    control_o = '{action: DoAlu, funct3: funct3, rd: bits_i[11:7], rs1: bits_i[19:15], rs2: '0};
    alu_o = '{alternate: 1'b0, a_is_pc: 1'b0, b_is_imm: 1'b1};
    imm_o = {{20{bits_i[31]}}, bits_i[31:20]};

    case (bits_i[6:0])
      OpLui, OpAuipc: begin
        control_o.funct3 = 3'b000;
        control_o.rs1 = '0;
        alu_o.a_is_pc = !bits_i[5];
        imm_o = {bits_i[31:12], 12'b0};
      end
      OpJal: begin
        control_o.action = DoJal;
        control_o.rs1 = '0;
        imm_o = {{12{bits_i[31]}}, bits_i[19:12], bits_i[20], bits_i[30:21], 1'b0};
      end
      OpJalr: begin
        control_o.action = DoJalr;
        legal = funct3 == 3'b000;
      end
      OpBranch: begin
        control_o.action = DoBranch;
        control_o.rd = '0;
        control_o.rs2 = bits_i[24:20];
        alu_o.b_is_imm = 1'b0;
        imm_o = {{20{bits_i[31]}}, bits_i[7], bits_i[30:25], bits_i[11:8], 1'b0};
        legal = funct3[2:1] != 2'b01;
      end
      OpLoad: begin
        control_o.action = DoLoad;
        legal = funct3 != 3'b011 && funct3[2:1] != 2'b11;
      end
      OpStore: begin
        control_o.action = DoStore;
        control_o.rd = '0;
        control_o.rs2 = bits_i[24:20];
        imm_o[4:0] = bits_i[11:7];
        legal = funct3 <= 3'b010;
      end
      OpImm: begin
        if (funct3[1:0] == 2'b01) begin  // shifts
          alu_o.alternate = funct7[5];
          legal = funct7 == 7'b0 || (funct7 == 7'b0100000 && funct3[2]);
        end
      end
      OpReg: begin
        control_o.rs2   = bits_i[24:20];
        alu_o.b_is_imm  = 1'b0;
        alu_o.alternate = funct7[5];
        case (funct7)
          7'b0000000: ;
          7'b0100000: legal = funct3 == 3'b000 || funct3 == 3'b101;
          7'b0000001: control_o.action = funct3[2] ? DoDiv : DoMul;
          default: legal = 1'b0;
        endcase
      end
      OpFence: begin
        // Accesses finish in order, so `fence` has nothing to do. The other fields are reserved.
        control_o.action = funct3[0] ? DoFenceI : DoAlu;
        control_o.rd = '0;
        control_o.rs1 = '0;
        legal = funct3[2:1] == 2'b00;
      end
      OpSystem: begin
        if (funct3[1:0] != 2'b00) begin
          control_o.action = DoCsr;
          if (funct3[2]) control_o.rs1 = '0;
        end else begin
          case (bits_i[31:7])
            {12'h000, 13'b0} : control_o.action = DoEcall;
            {12'h001, 13'b0} : control_o.action = DoEbreak;
            {12'h302, 13'b0} : control_o.action = DoMret;
            {12'h105, 13'b0} : control_o.action = DoWfi;
            default: legal = 1'b0;
          endcase
        end
      end
      default: legal = 1'b0;
    endcase

    if (!legal) control_o = '{action: DoIllegal, default: '0};
  end

endmodule
