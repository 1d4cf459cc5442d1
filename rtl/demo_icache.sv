// A direct-mapped instruction cache of eight lines of four words. A miss fetches only its own
// word. It serves one word at a time, and can start the next as it delivers the last.
module demo_icache (
    input logic clk_i,
    input logic rst_ni,
    input logic flush_i,

    input  logic        request_i,
    input  logic [31:2] address_i,
    output logic        ready_o,
    output logic        valid_o,
    output logic [31:0] word_o,
    output logic        error_o,

    output logic        bus_req_o,
    output logic [31:2] bus_addr_o,
    input  logic        bus_gnt_i,
    input  logic        bus_rvalid_i,
    input  logic [31:0] bus_rdata_i,
    input  logic        bus_err_i
);

  typedef enum logic [1:0] {
    Idle,
    Hit,
    AwaitGrant,
    AwaitData
  } state_e;

  state_e state_q;
  logic [31:2] address_q;
  logic [31:0] hit_word_q;
  logic stale_q;  // the word on its way was asked for before a flush

  logic [31:7] tags_q[8];
  logic [31:0] words_q[32];
  logic [31:0] present_q;

  logic start, hit, arrives, fill;

  assign arrives = state_q == AwaitData && bus_rvalid_i;
  assign valid_o = state_q == Hit || arrives;
  assign ready_o = state_q == Idle || valid_o;
  assign word_o = state_q == Hit ? hit_word_q : bus_rdata_i;
  assign error_o = arrives && bus_err_i;

  assign start = request_i && ready_o;
  assign hit = present_q[address_i[6:2]] && tags_q[address_i[6:4]] == address_i[31:7];
  assign fill = arrives && !bus_err_i && !stale_q;

  assign bus_req_o = (start && !hit) || state_q == AwaitGrant;
  assign bus_addr_o = state_q == AwaitGrant ? address_q : address_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q   <= Idle;
      stale_q   <= 1'b0;
      present_q <= '0;
    end else begin
      if (bus_req_o) state_q <= bus_gnt_i ? AwaitData : AwaitGrant;
      else if (start) state_q <= Hit;
      else if (valid_o) state_q <= Idle;

      stale_q <= !ready_o && (stale_q || flush_i);

      if (flush_i) begin
        present_q <= '0;
      end else if (fill) begin
        if (tags_q[address_q[6:4]] != address_q[31:7]) present_q[{address_q[6:4], 2'b00}+:4] <= '0;
        present_q[address_q[6:2]] <= 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (start) begin
      address_q  <= address_i;
      hit_word_q <= words_q[address_i[6:2]];
    end
    if (fill) begin
      tags_q[address_q[6:4]]  <= address_q[31:7];
      words_q[address_q[6:2]] <= bus_rdata_i;
    end
  end

endmodule
