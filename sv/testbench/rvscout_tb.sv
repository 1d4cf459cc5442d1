// Runs one program on a core: +stimulus=FILE +trace=FILE.
//
// One process calls every task of every part, and never reads the core at a time when it has changed
// one of its inputs. So no result depends on the order in which a simulator runs its processes.
/* verilator coverage_off */
module rvscout_tb (
    output logic watching  // for rvscout_main.cpp
);
  import rvscout_tb_pkg::*;

  logic [0:0] clock = 0;
  logic [0:0] reset = 0;
  logic [63:0] lines = 0;

  rvscout_memory memory ();
  rvscout_environment env ();
  rvscout_trace trace ();

  // The core, the variables that its buses drive, and the tasks open_trace and sample_trace.
  `include "rvscout_wiring.svh"

  // Inputs change 40 units after a rising edge, which leaves room for delays in the RTL. Outputs are
  // read just before the next one.
  task fall;
    #10 clock = 0;
    #50;
  endtask

  task rise;
    clock = 1;
    #40;
  endtask

  // Assertions and coverage mean nothing until the core has been reset once.
  task watch_core(input logic on);
    watching = on;
`ifndef VERILATOR
`ifndef __ICARUS__
    if (on) $asserton(0, dut);
    else $assertoff(0, dut);
`endif
`endif
  endtask

  // Reset starts inactive, so that an asynchronous reset sees an edge.
  task power_on;
    watch_core(0);
    env.reset_buses;
    #40 reset = 1;
    repeat (2) begin
      fall;
      rise;
      env.cycle = env.cycle + 1;
    end
    fall;
    reset = 0;
    #40 watch_core(1);
    #60;
  endtask

  task start_program;
    env.start(env.cycle + RESET_CYCLES);
    env.reset_buses;
    lines = 0;
    reset = 1;
    repeat (RESET_CYCLES) begin
      fall;
      rise;
    end
    reset = 0;
    trace.start;
  endtask

  task step;
    env.tick;
    lines = env.lines;
    env.drive_buses;
    fall;
    env.sample_buses;
    sample_trace;
    rise;
    trace.check_progress(HANG_CYCLES, TRACED);
  endtask

  logic starting, was_reset;
  initial begin
    open_trace;
    env.open;
    power_on;
    starting = 1;
    was_reset = 0;
    while (!trace.closed) begin
      if (starting) start_program;
      step;
      starting = !was_reset && env.reset_at != 0 && env.transfers >= env.reset_at && !trace.ended;
      was_reset = was_reset || starting;
    end
    $finish;
  end
endmodule
