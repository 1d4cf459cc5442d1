// The core holds a request until its grant. Responses come in order, a cycle later at the soonest.
/* verilator coverage_off */
module rvscout_obi (
    input wire [63:0] bytes, request, address, write, strobe, write_data, fetch,
    output logic [63:0] grant, response, read_data, error
);
  `include "rvscout_request.svh"
  `include "rvscout_responses.svh"

  transfer_t current;
  logic waiting;
  int grant_waits;

  task reset;
    {oldest, owed, waiting, grant_waits, grant, response, error} = '0;
  endtask

  task drive;
    logic due;
    answer_if_due(due);
    response = 64'(due);
    grant = 64'(grant_waits == 0 && owed != SLOTS);
  endtask

  task sample;
    require_known(request, "request");
    if (waiting) require_held(current, high(request));
    waiting = high(request) && grant == 0;
    if (high(request)) begin
      read_request(current);
      if (waiting) begin
        if (grant_waits != 0) grant_waits = grant_waits - 1;
        env.note_wait(current.fetch);
      end else begin
        accept(current);
        env.draw_waits(current.fetch, grant_waits);
      end
    end
  endtask
endmodule
