// For the buses whose requests come on `address`, `write`, `strobe`, `write_data` and `fetch`.
`include "rvscout_bus.svh"

// Call only while there is a request. Signals that it does not use may be unknown, and so may the
// address of a load, whose data is then unknown too.
task read_request(output transfer_t transfer);
  logic [63:0] at, lanes;
  logic writes;
  at = WORD_ADDRESS ? address << (bytes == 8 ? 3 : 2) : address;
  require_known(write, "write");
  writes = HAS_WRITE ? high(write) : high(strobe);
  if (writes || !HAS_WRITE) require_known(strobe, "strobe");
  if (!writes) require_known(fetch, "fetch");
  if (writes || !DATA || high(fetch)) require_known(align_down(at, bytes), "address");
  lanes = known_bits(strobe);
  if (writes) transfer = {at, write_data & byte_mask(lanes[7:0]), lanes[7:0], 3'b100};
  else transfer = {at, 72'd0, 1'b0, !DATA || high(fetch), FETCHES && DATA && !HAS_FETCH};
endtask

task report_change(input logic still_valid);
  if (still_valid) trace.fault("protocol", $sformatf("%0s: a request changed while it waited", NAME));
  else trace.fault("protocol", $sformatf("%0s: a request was withdrawn while it waited", NAME));
endtask

task require_held(input transfer_t earlier, input logic still_valid);
  transfer_t now;
  if (still_valid) read_request(now);
  if (!still_valid || now !== earlier) report_change(still_valid);
endtask

task answer(input reply_t reply);
  read_data = reply.data;
  error = 64'(reply.error);
endtask
