// The core holds a request until `ready`, which comes together with the read data.
/* verilator coverage_off */
module rvscout_valid_ready (
    input wire [63:0] bytes, valid, address, write, strobe, write_data, fetch,
    output logic [63:0] ready, read_data, error
);
  `include "rvscout_request.svh"

  transfer_t current;
  int waits_left;
  logic pending;

  task reset;
    {pending, ready, error} = '0;
  endtask

  task drive;
    reply_t reply;
    if (ready != 0) reset;
    if (!pending && high(valid)) begin
      pending = 1;
      read_request(current);
      latency(current.fetch, waits_left);
    end
    if (pending && waits_left != 0) begin
      waits_left = waits_left - 1;
      env.note_wait(current.fetch || current.may_fetch);
    end else if (pending) begin
      env.perform(current, bytes, reply);
      answer(reply);
      ready = 1;
    end
  endtask

  task sample;
    require_known(valid, "valid");
    if (pending) require_held(current, high(valid));
  endtask
endmodule
