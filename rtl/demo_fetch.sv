// The fetch stage. It keeps up to four words ahead of the PC, in a ring indexed by their addresses,
// and offers the instruction at the PC, which may lie across two of them.
module demo_fetch #(
    parameter logic [31:0] ResetAddress = 32'h8000_0000
) (
    input logic clk_i,
    input logic rst_ni,

    input logic        redirect_i,
    input logic [31:1] target_i,

    output logic        valid_o,
    output logic [31:1] pc_o,
    output logic [31:0] bits_o,          // the upper half of a compressed instruction is zero
    output logic        spans_o,         // it continues in the next word
    output logic        first_error_o,
    output logic        second_error_o,
    input  logic        take_i,

    output logic        cache_request_o,
    output logic [31:2] cache_address_o,
    input  logic        cache_ready_i,
    input  logic        cache_valid_i,
    input  logic [31:0] cache_word_i,
    input  logic        cache_error_i
);

  logic [31:0] words_q[4];
  logic [3:0] errors_q;
  logic [4:2] filled_q;  // the address of the next word to arrive
  logic discard_q;  // the word that the cache is working on is no longer wanted

  logic [1:0] first, second;
  logic [2:0] held;
  logic [15:0] low, high;
  logic compressed, accept;

  assign first = pc_o[3:2];
  assign second = first + 2'd1;
  assign held = filled_q - pc_o[4:2];
  assign low = pc_o[1] ? words_q[first][31:16] : words_q[first][15:0];
  assign high = pc_o[1] ? words_q[second][15:0] : words_q[first][31:16];
  assign compressed = low[1:0] != 2'b11;

  assign bits_o = {compressed ? 16'b0 : high, low};
  assign first_error_o = errors_q[first];
  assign second_error_o = errors_q[second];
  assign spans_o = pc_o[1] && !compressed && !first_error_o;
  assign valid_o = held > {2'b00, spans_o};

  assign cache_request_o = cache_address_o[4:2] - pc_o[4:2] != 3'd4;
  assign accept = cache_valid_i && !discard_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pc_o <= ResetAddress[31:1];
      cache_address_o <= ResetAddress[31:2];
      filled_q <= ResetAddress[4:2];
      discard_q <= 1'b0;
    end else if (redirect_i) begin
      pc_o <= target_i;
      cache_address_o <= target_i[31:2];
      filled_q <= target_i[4:2];
      discard_q <= !cache_ready_i || cache_request_o;
    end else begin
      if (take_i) pc_o <= pc_o + (compressed ? 31'd1 : 31'd2);
      if (cache_request_o && cache_ready_i) cache_address_o <= cache_address_o + 30'd1;
      if (accept) filled_q <= filled_q + 3'd1;
      if (cache_valid_i) discard_q <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (accept) begin
      words_q[filled_q[3:2]]  <= cache_word_i;
      errors_q[filled_q[3:2]] <= cache_error_i;
    end
  end

endmodule
