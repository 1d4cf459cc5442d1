// What the bus modules share. Each mirrors its namesake in src/sim/bus/, and has three tasks:
//   reset    forgets every transfer, and drives the idle levels
//   drive    after a rising edge, sets the core's inputs for the cycle
//   sample   before the next rising edge, reads the core's outputs
// Every port is 64 bits wide, and one that the core lacks is zero.
import rvscout_tb_pkg::*;

parameter NAME = "bus";
parameter bit FETCHES = 1, DATA = 1;  // what it carries
parameter bit WORD_ADDRESS = 0, HAS_WRITE = 0, HAS_FETCH = 0;
parameter int LEAST_WAITS = 0;

initial begin
  read_data = 0;
  #1 if (bytes != 4 && bytes != 8) $fatal(1, "rvscout: the read data of the %0s must have 32 or 64 bits", NAME);
end

task require_known(input logic [63:0] value, input string key);
  if (unknown(value)) trace.fault("unknown", $sformatf("%0s: %0s", NAME, key));
endtask

// The wait states before an answer.
task latency(input logic is_fetch, output int waits);
  env.draw_waits(is_fetch, waits);
  waits = waits + LEAST_WAITS;
endtask
