// A synchronous RAM: it never waits, and its output is the word that was last read.
/* verilator coverage_off */
module rvscout_ram (
    input wire [63:0] bytes, enable, address, write, strobe, write_data, fetch,
    output logic [63:0] read_data, error
);
  `include "rvscout_request.svh"

  parameter bit HAS_ENABLE = 0;

  reply_t last;

  initial error = 0;

  task reset;
    last = '0;
  endtask

  task drive;
    answer(last);
  endtask

  task sample;
    transfer_t transfer;
    reply_t reply;
    require_known(enable, "enable");
    if (!HAS_ENABLE || high(enable)) begin
      read_request(transfer);
      env.perform(transfer, bytes, reply);
      last = {transfer.write ? last.data : reply.data, reply.error};
    end
  endtask
endmodule
