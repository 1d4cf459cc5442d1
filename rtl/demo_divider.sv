// Restoring division of the operands' magnitudes, one bit a cycle. A zero divisor, and a dividend
// that is below the divisor, finish at once.
module demo_divider (
    input logic clk_i,
    input logic rst_ni,

    input  logic        active_i,     // the operands are taken in its first cycle
    input  logic        leave_i,      // the instruction moves on, or is killed
    input  logic        unsigned_i,
    input  logic        remainder_i,
    input  logic [31:0] a_i,
    input  logic [31:0] b_i,
    output logic        done_o,
    output logic [31:0] result_o
);

  logic running_q;
  logic [4:0] steps_q;
  logic [31:0] divisor_q, quotient_q, remainder_q;
  logic negate_q;

  logic a_negative, b_negative;
  logic [31:0] dividend, divisor, magnitude;
  logic [32:0] difference;
  logic start, trivial;

  assign a_negative = a_i[31] && !unsigned_i;
  assign b_negative = b_i[31] && !unsigned_i;
  assign dividend = a_negative ? -a_i : a_i;
  assign divisor = b_negative ? -b_i : b_i;
  assign start = active_i && !running_q && !done_o;
  assign trivial = divisor == '0 || dividend < divisor;
  assign difference = {remainder_q, quotient_q[31]} - {1'b0, divisor_q};

  assign magnitude = remainder_i ? remainder_q : quotient_q;
  assign result_o = negate_q ? -magnitude : magnitude;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {running_q, done_o} <= 2'b00;
    else if (leave_i) {running_q, done_o} <= 2'b00;
    else if (start) {running_q, done_o} <= {!trivial, trivial};
    else if (running_q && steps_q == 5'd31) {running_q, done_o} <= 2'b01;
  end

  always_ff @(posedge clk_i) begin
    if (start) begin
      steps_q <= '0;
      divisor_q <= divisor;
      quotient_q <= trivial ? {32{divisor == '0}} : dividend;
      remainder_q <= trivial ? dividend : '0;
      // Division by zero gives all ones, whatever the signs.
      negate_q <= remainder_i ? a_negative : a_negative != b_negative && divisor != '0;
    end else if (running_q) begin
      steps_q <= steps_q + 5'd1;
      quotient_q <= {quotient_q[30:0], !difference[32]};
      remainder_q <= difference[32] ? {remainder_q[30:0], quotient_q[31]} : difference[31:0];
    end
  end

endmodule
