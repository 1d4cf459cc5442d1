// A UVM testbench with a memory of its own, which plays no schedule. It takes +programs=N and +seed=N.
`include "uvm_macros.svh"

interface reset_if (
    input logic clk
);
  logic rst_n = 0;
endinterface

package demo_test_pkg;
  import uvm_pkg::*;
  import rvscout_pkg::*;
  import rvscout_uvm_pkg::*;

  class demo_memory;
    byte unsigned bytes[longint unsigned];

    function logic [31:0] read(logic [31:0] address);
      logic [31:0] word = '0;
      for (int i = 0; i < 4; i++) begin
        longint unsigned at = {32'b0, address[31:2], 2'(i)};
        if (bytes.exists(at) != 0) word[8*i+:8] = bytes[at];
      end
      return word;
    endfunction

    function void write(logic [31:0] address, logic [3:0] strobe, logic [31:0] word);
      for (int i = 0; i < 4; i++) if (strobe[i]) bytes[{32'b0, address[31:2], 2'(i)}] = word[8*i+:8];
    endfunction
  endclass

  // All that rvscout asks of a driver: load the image while the core is in reset.
  class demo_driver extends uvm_driver #(rvscout_program);
    `uvm_component_utils(demo_driver)

    virtual reset_if vif;
    demo_memory memory;

    function new(string name, uvm_component parent);
      super.new(name, parent);
    endfunction

    virtual function void build_phase(uvm_phase phase);
      super.build_phase(phase);
      if (!uvm_config_db#(virtual reset_if)::get(this, "", "vif", vif)) `uvm_fatal("DEMO", "No interface.")
      if (!uvm_config_db#(demo_memory)::get(this, "", "memory", memory)) `uvm_fatal("DEMO", "No memory.")
    endfunction

    virtual task run_phase(uvm_phase phase);
      forever begin
        seq_item_port.get_next_item(req);
        @(negedge vif.clk) vif.rst_n = 0;
        repeat (4) @(negedge vif.clk);
        memory.bytes = req.image;
        vif.rst_n = 1;
        seq_item_port.item_done();
      end
    endtask
  endclass

  class demo_test extends uvm_test;
    `uvm_component_utils(demo_test)

    rvscout_session session;
    uvm_sequencer #(rvscout_program) sequencer;
    demo_driver driver;
    rvscout_monitor monitor;
    rvscout_scoreboard scoreboard;

    function new(string name, uvm_component parent);
      super.new(name, parent);
    endfunction

    virtual function void build_phase(uvm_phase phase);
      longint seed;
      super.build_phase(phase);
      if ($value$plusargs("seed=%d", seed) == 0) seed = 1;
      session = new("demo", RVSCOUT_NOTHING, seed);
      sequencer = new("sequencer", this);
      driver = demo_driver::type_id::create("driver", this);
      monitor = rvscout_monitor::type_id::create("monitor", this);
      scoreboard = rvscout_scoreboard::type_id::create("scoreboard", this);
      scoreboard.session = session;
    endfunction

    virtual function void connect_phase(uvm_phase phase);
      driver.seq_item_port.connect(sequencer.seq_item_export);
      monitor.cycles.connect(scoreboard.analysis_export);
    endfunction

    virtual task run_phase(uvm_phase phase);
      rvscout_sequence programs = rvscout_sequence::type_id::create("programs");
      int unsigned count;
      if ($value$plusargs("programs=%d", count) != 0) programs.count = count;
      programs.session = session;
      phase.raise_objection(this);
      programs.start(sequencer);
      phase.drop_objection(this);
    endtask

    // UVM itself leaves the exit status at zero.
    virtual function void final_phase(uvm_phase phase);
      uvm_report_server server = uvm_report_server::get_server();
      if (server.get_severity_count(UVM_ERROR) != 0) $fatal(1, "The test failed.");
    endfunction
  endclass
endpackage

module testbench;
  import uvm_pkg::*;
  import demo_test_pkg::*;

  logic clk_i = 0;
  always #1 clk_i = !clk_i;

  demo_memory memory = new;
  reset_if control (.clk(clk_i));
  rvscout_rvfi_if watched (
      .clk  (clk_i),
      .reset(!control.rst_n)
  );

  logic instr_req_o, instr_rvalid_i, data_req_o, data_we_o, data_rvalid_i;
  logic [31:0] instr_addr_o, instr_rdata_i, data_addr_o, data_wdata_o, data_rdata_i;
  logic [3:0] data_be_o;

  demo_dut dut (
      .rst_ni(control.rst_n),
      .instr_gnt_i(1'b1),
      .instr_err_i(1'b0),
      .data_gnt_i(1'b1),
      .data_err_i(1'b0),
      .lines_i(watched.lines),
      .rvfi_valid_o(watched.valid),
      .rvfi_o(watched.rvfi),
      .*
  );

  // The memory answers in the next cycle.
  always @(posedge clk_i) begin
    instr_rvalid_i <= control.rst_n && instr_req_o;
    data_rvalid_i  <= control.rst_n && data_req_o;
    if (instr_req_o) instr_rdata_i <= memory.read(instr_addr_o);
    if (data_req_o) data_rdata_i <= memory.read(data_addr_o);
    if (control.rst_n && watched.write) memory.write(data_addr_o, data_be_o, data_wdata_o);
  end

  assign watched.write = data_req_o && data_we_o;
  assign watched.write_address = 64'(data_addr_o);
  assign watched.write_data = 64'(data_wdata_o);
  assign watched.write_strobe = 8'(data_be_o);
  assign watched.fetch_waits = 1'b0;
  assign watched.lines = '0;

  initial begin
    uvm_config_db#(demo_memory)::set(null, "*", "memory", memory);
    uvm_config_db#(virtual reset_if)::set(null, "*", "vif", control);
    uvm_config_db#(virtual rvscout_rvfi_if)::set(null, "*", "vif", watched);
    run_test("demo_test");
  end
endmodule
