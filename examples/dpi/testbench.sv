// A plain testbench that leaves the memory and the whole schedule to rvscout: wait states,
// interrupts, bus errors and resets. It takes +programs=N, +seed=N and +strategy=NAME.
module testbench;
  import rvscout_pkg::*;

  // The memory's side of an OBI bus that takes one transfer at a time.
  class obi_port;
    bit gnt, rvalid, err;  // for the next cycle
    bit [31:0] rdata;

    local rvscout_session session;
    local rvscout_purpose_e purpose;
    local bit owes, fails;
    local int waits;  // before the answer if it owes one, and otherwise before the grant

    function new(rvscout_session with_session, rvscout_purpose_e with_purpose);
      session = with_session;
      purpose = with_purpose;
    endfunction

    function void reset();
      {gnt, rvalid, err, owes} = '0;
      waits = 0;
    endfunction

    // Takes the core's outputs at a rising edge.
    function void step(logic req, logic [31:0] addr, logic we, logic [3:0] be, logic [31:0] wdata);
      session.require_known("a bus request", {63'b0, req});
      if (req && gnt) begin
        // If each branch were a single assignment, Verilator 5.006 would make both calls.
        if (we) fails = session.write(64'(addr), 4, 64'(wdata), 8'(be));
        else begin
          longint unsigned data;
          fails = session.read(64'(addr), 4, purpose, data);
          rdata = data[31:0];
        end
        owes  = 1;
        waits = session.draw_waits(purpose);
      end else if (waits != 0 && (req || owes)) begin
        session.waiting(purpose);
        waits--;
      end
      rvalid = owes && waits == 0;
      err = rvalid && fails;
      if (rvalid) begin
        owes  = 0;
        waits = session.draw_waits(purpose);
      end
      gnt = !owes && waits == 0;
    endfunction
  endclass

  logic clk_i = 0, rst_ni = 0;
  logic instr_req_o, instr_gnt_i, instr_rvalid_i, instr_err_i;
  logic data_req_o, data_we_o, data_gnt_i, data_rvalid_i, data_err_i;
  logic [31:0] instr_addr_o, instr_rdata_i, data_addr_o, data_wdata_o, data_rdata_i, lines_i;
  logic [3:0] data_be_o;
  logic rvfi_valid_o;
  rvscout_rvfi_t rvfi_o;

  demo_dut dut (.*);
  always #1 clk_i = !clk_i;

  localparam int ResetCycles = 4;
  rvscout_session session;
  obi_port fetches, accesses;
  int programs = 100, finished = 0, in_reset = ResetCycles;
  int both_buses_wait;  // a coverage point of our own, which the strategy seeks like any other
  bit [31:0] lines;

  initial begin
    longint seed;
    string  strategy;
    if ($value$plusargs("programs=%d", programs) == 0) programs = 100;
    if ($value$plusargs("seed=%d", seed) == 0) seed = 1;
    if ($value$plusargs("strategy=%s", strategy) == 0) strategy = "";
    session = new("demo", RVSCOUT_EVERYTHING, seed, strategy);
    both_buses_wait = session.add_point("both_buses_wait");
    fetches = new(session, RVSCOUT_FETCH);
    accesses = new(session, RVSCOUT_DATA);
    session.next();
  end

  function automatic void reset_core();
    in_reset = ResetCycles;
    lines = 0;
    fetches.reset();
    accesses.reset();
  endfunction

  function automatic void end_program();
    session.finish();
    finished++;
    if (session.verdict == RVSCOUT_FAILED) begin
      session.save("failure");
      $display("Program %0d: %s", finished, session.failure());
      $fatal(1, "The program is in failure.elf");
    end
    reset_core();
    if (finished < programs) session.next();
    else begin
      $write("%s", session.summary());
      $display("Packets in which both buses waited: %0d", session.point_hits(both_buses_wait));
      $finish;
    end
  endfunction

  always @(posedge clk_i) begin
    if (in_reset != 0) begin
      in_reset--;
      if (in_reset == 0) session.start();
    end else begin
      bit reset_due;
      fetches.step(instr_req_o, instr_addr_o, 0, 0, 0);
      accesses.step(data_req_o, data_addr_o, data_we_o, data_be_o, data_wdata_o);
      if (instr_req_o && !instr_gnt_i && data_req_o && !data_gnt_i) session.hit(both_buses_wait);
      session.retire(rvfi_valid_o, rvfi_o);
      session.tick();
      lines = session.lines();
      reset_due = session.reset_due();
      if (session.verdict != RVSCOUT_RUNNING) end_program();
      else if (reset_due) reset_core();
    end
    rst_ni <= in_reset == 0;
    lines_i <= lines;
    {instr_gnt_i, instr_rvalid_i, instr_err_i} <= {fetches.gnt, fetches.rvalid, fetches.err};
    {data_gnt_i, data_rvalid_i, data_err_i} <= {accesses.gnt, accesses.rvalid, accesses.err};
    {instr_rdata_i, data_rdata_i} <= {fetches.rdata, accesses.rdata};
  end

endmodule
