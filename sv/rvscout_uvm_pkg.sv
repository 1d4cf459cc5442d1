// rvscout in a UVM testbench. The sequence hands programs to your driver, which loads each one and
// resets the core. The monitor samples the core, and the scoreboard checks it in lock step.
`include "uvm_macros.svh"

package rvscout_uvm_pkg;
  import uvm_pkg::*;
  import rvscout_pkg::*;

  class rvscout_program extends uvm_sequence_item;
    `uvm_object_utils(rvscout_program)

    byte unsigned image[longint unsigned];  // any other byte must read as zero
    longint unsigned entry;
    string schedule;

    function new(string name = "program");
      super.new(name);
    endfunction
  endclass

  // Each program is chosen when the last one has its verdict, so that the strategy has learned from it.
  class rvscout_sequence extends uvm_sequence #(rvscout_program);
    `uvm_object_utils(rvscout_sequence)

    rvscout_session session;
    int unsigned count = 100;
    bit stops_at_failure = 1;

    function new(string name = "programs");
      super.new(name);
    endfunction

    virtual task body();
      if (session == null) `uvm_fatal("RVSCOUT", "The sequence has no session.")
      repeat (count) begin
        rvscout_program item = rvscout_program::type_id::create("program");
        start_item(item);
        session.next();
        session.image(item.image);
        item.entry = session.entry();
        item.schedule = session.schedule();
        finish_item(item);
        wait (!session.has_program);
        if (stops_at_failure && session.verdict == RVSCOUT_FAILED) break;
      end
    endtask
  endclass

  // The signals of rvscout_rvfi_if in one clock cycle.
  class rvscout_cycle extends uvm_object;
    `uvm_object_utils(rvscout_cycle)

    logic reset, valid, write, fetch_waits;
    rvscout_rvfi_t rvfi;
    logic [63:0] write_address, write_data;
    logic [7:0] write_strobe;
    logic [31:0] lines;

    function new(string name = "cycle");
      super.new(name);
    endfunction
  endclass

  // Takes "vif" from the configuration database.
  class rvscout_monitor extends uvm_monitor;
    `uvm_component_utils(rvscout_monitor)

    virtual rvscout_rvfi_if vif;
    uvm_analysis_port #(rvscout_cycle) cycles;

    function new(string name, uvm_component parent);
      super.new(name, parent);
      cycles = new("cycles", this);
    endfunction

    virtual function void build_phase(uvm_phase phase);
      super.build_phase(phase);
      if (!uvm_config_db#(virtual rvscout_rvfi_if)::get(this, "", "vif", vif))
        `uvm_fatal("RVSCOUT", "The monitor has no \"vif\" in the configuration database.")
    endfunction

    virtual task run_phase(uvm_phase phase);
      forever begin
        rvscout_cycle cycle;
        @(posedge vif.clk);
        cycle = new();
        cycle.reset = vif.reset;
        cycle.valid = vif.valid;
        cycle.rvfi = vif.rvfi;
        cycle.write = vif.write;
        cycle.write_address = vif.write_address;
        cycle.write_data = vif.write_data;
        cycle.write_strobe = vif.write_strobe;
        cycle.fetch_waits = vif.fetch_waits;
        cycle.lines = vif.lines;
        cycles.write(cycle);
      end
    endtask
  endclass

  // A program starts when the core leaves reset. Each failure is one UVM error.
  class rvscout_scoreboard extends uvm_subscriber #(rvscout_cycle);
    `uvm_component_utils(rvscout_scoreboard)

    rvscout_session session;
    int bus_bytes = 4;
    string failure_stem = "failure";  // failing programs are saved as failure-N.elf; empty for none
    int unsigned programs;
    // Between leaving reset and the verdict. Only then may a testbench call `hit`, or use the player.
    bit running;

    protected bit was_in_reset;

    function new(string name, uvm_component parent);
      super.new(name, parent);
    endfunction

    virtual function void start_of_simulation_phase(uvm_phase phase);
      if (session == null) `uvm_fatal("RVSCOUT", "The scoreboard has no session.")
    endfunction

    virtual function void write(rvscout_cycle t);
      if (!session.has_program) return;
      if (t.reset !== 1'b0) begin
        was_in_reset = 1;
        running = 0;
        return;
      end
      if (was_in_reset) begin
        session.start();
        was_in_reset = 0;
        running = 1;
      end
      if (!running) return;
      report_bus(t);
      session.retire(t.valid, t.rvfi);
      session.tick();
      if (session.verdict != RVSCOUT_RUNNING) conclude();
    endfunction

    // The player sees the bus and the lines for itself.
    protected virtual function void report_bus(rvscout_cycle t);
      if ((session.features & RVSCOUT_PLAYER) != 0) return;
      session.set_lines(t.lines);
      if (t.fetch_waits) session.waiting(RVSCOUT_FETCH);
      if ((session.features & RVSCOUT_NO_BUS_WRITES) != 0) return;
      session.require_known("the bus's write signal", {63'b0, t.write});
      if (t.write) void'(session.write(t.write_address, bus_bytes, t.write_data, t.write_strobe));
    endfunction

    protected virtual function void conclude();
      string text;
      session.finish();
      running = 0;
      programs++;
      if (session.verdict == RVSCOUT_PASSED) return;
      text = session.failure();
      if (failure_stem != "") begin
        string stem = $sformatf("%s-%0d", failure_stem, programs);
        session.save(stem);
        text = {text, "The program is in ", stem, ".elf"};
      end
      `uvm_error("RVSCOUT", $sformatf("Program %0d: %s", programs, text))
    endfunction

    virtual function void check_phase(uvm_phase phase);
      if (session.has_program) conclude();
      if (programs == 0) `uvm_error("RVSCOUT", "No program was checked.")
    endfunction

    virtual function void report_phase(uvm_phase phase);
      string text = session.summary();
      `uvm_info("RVSCOUT", text, UVM_LOW)
    endfunction
  endclass

endpackage
