// A synchronous RAM: it never waits, and its output is the word that was last read.
/* verilator coverage_off */
module rvscout_ram (
    input wire [63:0] bytes, enable, address, write, strobe, write_data, fetch,
    output logic [63:0] read_data, error
);
  `include "rvscout_request.svh"

  parameter bit HAS_ENABLE = 0;

  reply_t last;

  task reset;
    last = '0;
  endtask

  task drive;
    answer(last);
  endtask

  // With no `enable`, an unknown address is how a core shows that it wants nothing.
  task sample;
    transfer_t transfer;
    reply_t reply;
    require_known(enable, "enable");
    if (HAS_ENABLE ? high(enable) : !unknown(address) || (HAS_WRITE ? write : strobe) !== 0) begin
      read_request(transfer);
      env.perform(transfer, bytes, reply);
      last = {transfer.write ? last.data : reply.data, reply.error};
    end else if (!HAS_ENABLE) begin
      last = {{64{1'bx}}, 1'b0};
    end
  endtask

  initial error = 0;
endmodule
