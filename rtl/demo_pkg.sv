// Types that the stages of the demo core share.
package demo_pkg;

  localparam int PmpEntries = 4;

  typedef enum logic [6:0] {
    OpLoad   = 7'b0000011,
    OpFence  = 7'b0001111,
    OpImm    = 7'b0010011,
    OpAuipc  = 7'b0010111,
    OpStore  = 7'b0100011,
    OpReg    = 7'b0110011,
    OpLui    = 7'b0110111,
    OpBranch = 7'b1100011,
    OpJalr   = 7'b1100111,
    OpJal    = 7'b1101111,
    OpSystem = 7'b1110011
  } opcode_e;

  // What an instruction does after decode.
  typedef enum logic [3:0] {
    DoAlu,
    DoMul,
    DoDiv,
    DoBranch,
    DoJal,
    DoJalr,
    DoLoad,
    DoStore,
    DoCsr,
    DoFenceI,
    DoEcall,
    DoEbreak,
    DoMret,
    DoWfi,
    DoIllegal,
    DoFetchFault
  } action_e;

  typedef enum logic [3:0] {
    CauseFetchFault      = 4'd1,
    CauseIllegal         = 4'd2,
    CauseBreakpoint      = 4'd3,
    CauseLoadMisaligned  = 4'd4,
    CauseLoadFault       = 4'd5,
    CauseStoreMisaligned = 4'd6,
    CauseStoreFault      = 4'd7,
    CauseUserEcall       = 4'd8,
    CauseMachineEcall    = 4'd11
  } cause_e;

  // A register that an instruction does not use is x0.
  typedef struct packed {
    action_e    action;
    logic [2:0] funct3;
    logic [4:0] rd;
    logic [4:0] rs1;
    logic [4:0] rs2;
  } control_t;

  typedef struct packed {
    logic alternate;  // subtract, or shift arithmetically
    logic a_is_pc;
    logic b_is_imm;
  } alu_control_t;

  typedef enum logic [1:0] {
    PmpOff,
    PmpTor,
    PmpNa4,
    PmpNapot
  } pmp_matching_e;

  typedef struct packed {
    logic          locked;
    pmp_matching_e matching;
    logic [2:0]    xwr;
  } pmp_config_t;

  typedef struct packed {
    logic external;
    logic timer;
    logic software;
  } interrupts_t;

endpackage
