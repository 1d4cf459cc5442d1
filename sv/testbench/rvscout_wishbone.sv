// Wishbone B4: classic cycles, with or without bursts; or pipelined, if there is a `stall` signal.
/* verilator coverage_off */
module rvscout_wishbone (
    input wire [63:0] bytes, cyc, stb, cti, bte, address, write, strobe, write_data, fetch,
    output logic [63:0] ack, stall, read_data, error
);
  `include "rvscout_request.svh"
  `include "rvscout_responses.svh"

  parameter bit HAS_STB = 0, HAS_STALL = 0;
  localparam logic [63:0] INCREMENTING = 2;

  transfer_t current;
  logic held, answered, in_burst;
  logic [63:0] burst_next;
  int stall_waits;

  task reset;
    {oldest, owed, held, in_burst, stall_waits, ack, stall, error} = '0;
  endtask

  // ACK and ERR exclude each other.
  task drive;
    answer_if_due(answered);
    ack = 64'(answered && error == 0);
    stall = 64'(HAS_STALL && (owed == SLOTS || stall_waits != 0));
  endtask

  task end_classic_beat;
    require_known(cti, "cti");
    in_burst = cti === INCREMENTING;
    if (in_burst) require_known(bte, "bte");
    burst_next = next_beat(current.address, bytes, high(bte) ? bytes << (known_bits(bte) + 1) : 0);
    held = 0;
  endtask

  task take_request;
    read_request(current);
    held = stall != 0 || !HAS_STALL;
    if (stall != 0) begin
      if (stall_waits != 0) stall_waits = stall_waits - 1;
      env.note_wait(current.fetch);
    end else begin
      if (HAS_STALL) env.draw_waits(current.fetch, stall_waits);
      if (in_burst && burst_next != align_down(current.address, bytes))
        trace.fault("protocol", "Wishbone: a burst left its sequence");
      accept(current);
    end
  endtask

  task sample;
    logic requested;
    require_known(cyc, "cyc");
    if (high(cyc)) require_known(stb, "stb");
    requested = high(cyc) && (!HAS_STB || high(stb));
    if (held) require_held(current, requested);
    if (!high(cyc)) begin
      if (owed != 0) trace.fault("protocol", "Wishbone: CYC fell before the last ACK");
      in_burst = 0;
    end
    if (!HAS_STALL && held) begin
      if (answered) end_classic_beat;
    end else begin
      held = 0;
      if (requested) take_request;
    end
  endtask
endmodule
