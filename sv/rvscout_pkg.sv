// rvscout for a SystemVerilog testbench, through the DPI. Link with librvscout.so.
// rvscout.h gives each call's contract, and docs/dpi.md their order.
package rvscout_pkg;

  typedef enum int {
    RVSCOUT_RUNNING,
    RVSCOUT_PASSED,
    RVSCOUT_FAILED
  } rvscout_verdict_e;

  // What the testbench plays and reports. Join them with `|`.
  typedef enum int {
    RVSCOUT_NOTHING = 0,
    RVSCOUT_WAITS = 1,
    RVSCOUT_INTERRUPTS = 2,
    RVSCOUT_BUS_ERRORS = 4,
    RVSCOUT_RESETS = 8,
    RVSCOUT_PLAYER = 16,
    RVSCOUT_EVERYTHING = 31,
    RVSCOUT_NO_BUS_WRITES = 32
  } rvscout_feature_e;

  typedef enum int {
    RVSCOUT_DATA,
    RVSCOUT_FETCH,
    RVSCOUT_EITHER
  } rvscout_purpose_e;

  typedef enum int {
    RVSCOUT_ORDER, RVSCOUT_INSN, RVSCOUT_TRAP, RVSCOUT_INTR, RVSCOUT_MODE, RVSCOUT_PC_RDATA, RVSCOUT_PC_WDATA,
    RVSCOUT_RS1_ADDR, RVSCOUT_RS1_RDATA, RVSCOUT_RS2_ADDR, RVSCOUT_RS2_RDATA, RVSCOUT_RD_ADDR, RVSCOUT_RD_WDATA,
    RVSCOUT_MEM_ADDR, RVSCOUT_MEM_RMASK, RVSCOUT_MEM_WMASK, RVSCOUT_MEM_RDATA, RVSCOUT_MEM_WDATA
  } rvscout_field_e;
  localparam int RvscoutFields = 18;

  // One retirement, with every signal widened by zeros.
  typedef struct packed {
    logic [63:0] order, insn, trap, intr, mode, pc_rdata, pc_wdata;
    logic [63:0] rs1_addr, rs1_rdata, rs2_addr, rs2_rdata, rd_addr, rd_wdata;
    logic [63:0] mem_addr, mem_rmask, mem_wmask, mem_rdata, mem_wdata;
  } rvscout_rvfi_t;

  import "DPI-C" function string rvscout_version();
  import "DPI-C" function chandle rvscout_open(string target, string strategy, longint unsigned seed, int features);
  import "DPI-C" function void rvscout_close(chandle session);
  import "DPI-C" function string rvscout_error(chandle session);
  import "DPI-C" function int rvscout_omit_field(chandle session, int field);
  import "DPI-C" function int rvscout_add_point(chandle session, string name);
  import "DPI-C" function int rvscout_next(chandle session);
  import "DPI-C" function int rvscout_load(chandle session, string path);
  import "DPI-C" function longint rvscout_entry(chandle session);
  import "DPI-C" function int rvscout_segment_count(chandle session);
  import "DPI-C" function longint rvscout_segment_address(chandle session, int segment);
  import "DPI-C" function int rvscout_segment_size(chandle session, int segment);
  import "DPI-C" function int rvscout_segment_byte(chandle session, int segment, int offset);
  import "DPI-C" function string rvscout_schedule(chandle session);
  import "DPI-C" function int rvscout_save(chandle session, string stem, string format);
  import "DPI-C" function int rvscout_start(chandle session);
  import "DPI-C" function int rvscout_retire(
    chandle session, longint unsigned values[RvscoutFields], longint unsigned unknown[RvscoutFields]);
  import "DPI-C" function int rvscout_set_lines(chandle session, int unsigned lines);
  import "DPI-C" function int rvscout_fail(chandle session, string title);
  import "DPI-C" function int rvscout_tick(chandle session);
  import "DPI-C" function int rvscout_finish(chandle session);
  import "DPI-C" function string rvscout_failure(chandle session);
  import "DPI-C" function int rvscout_write(
    chandle session, longint unsigned address, int bytes, longint unsigned data, int strobe);
  import "DPI-C" function int rvscout_waiting(chandle session, int purpose);
  import "DPI-C" function int rvscout_read(
    chandle session, longint unsigned address, int bytes, int purpose, output longint unsigned data);
  import "DPI-C" function int rvscout_draw_waits(chandle session, int purpose);
  import "DPI-C" function longint rvscout_lines(chandle session);
  import "DPI-C" function int rvscout_reset_due(chandle session);
  import "DPI-C" function int rvscout_hit(chandle session, int point);
  import "DPI-C" function int rvscout_covered(chandle session);
  import "DPI-C" function int rvscout_total(chandle session);
  import "DPI-C" function int rvscout_point_count(chandle session);
  import "DPI-C" function string rvscout_point_name(chandle session, int point);
  import "DPI-C" function int rvscout_point_hits(chandle session, int point);
  import "DPI-C" function string rvscout_summary(chandle session);

  // The same calls as methods. They take four-state values, and one that is refused is fatal.
  class rvscout_session;
    chandle handle;
    int features;
    // From `next` or `load` until `finish`.
    bit has_program;
    // As of the last `start`, `retire`, `fail`, `tick` or `finish`.
    rvscout_verdict_e verdict;

    function new(string target, int with_features = 0, longint unsigned seed = 1, string strategy = "");
      features = with_features;
      handle   = rvscout_open(target, strategy, seed, features);
      void'(checked_text(""));
    endfunction

    protected function int checked(int result);
      if (result < 0) $fatal(1, "%s", rvscout_error(handle));
      return result;
    endfunction

    protected function longint checked_long(longint result);
      if (result < 0) $fatal(1, "%s", rvscout_error(handle));
      return result;
    endfunction

    protected function string checked_text(string result);
      string why = rvscout_error(handle);
      if (why != "") $fatal(1, "%s", why);
      return result;
    endfunction

    protected function void note(int result);
      int valid = checked(result);
      verdict = rvscout_verdict_e'(valid);
    endfunction

    function void close();
      rvscout_close(handle);
      handle = null;
    endfunction

    function void omit_field(rvscout_field_e field);
      void'(checked(rvscout_omit_field(handle, field)));
    endfunction

    function int add_point(string name);
      return checked(rvscout_add_point(handle, name));
    endfunction

    function void next();
      note(rvscout_next(handle));
      has_program = 1;
    endfunction

    function void load(string path);
      note(rvscout_load(handle, path));
      has_program = 1;
    endfunction

    function longint entry();
      return checked_long(rvscout_entry(handle));
    endfunction

    // Replaces `memory` with the program's bytes. Any other byte must read as zero.
    function void image(output byte unsigned memory[longint unsigned]);
      int count = checked(rvscout_segment_count(handle));
      memory.delete();
      for (int segment = 0; segment < count; segment++) begin
        longint address = rvscout_segment_address(handle, segment);
        int size = rvscout_segment_size(handle, segment);
        for (int offset = 0; offset < size; offset++) begin
          int value = rvscout_segment_byte(handle, segment, offset);
          memory[address+longint'(offset)] = value[7:0];
        end
      end
    endfunction

    function string schedule();
      return checked_text(rvscout_schedule(handle));
    endfunction

    function void save(string stem, string format = "elf");
      void'(checked(rvscout_save(handle, stem, format)));
    endfunction

    function void start();
      note(rvscout_start(handle));
    endfunction

    // Fails a running program if `value` has an X or a Z.
    function void require_known(string what, logic [63:0] value);
      if ($isunknown(value) && verdict == RVSCOUT_RUNNING) fail({"X or Z in ", what});
    endfunction

    // Does nothing unless `valid` is high.
    function void retire(logic valid, rvscout_rvfi_t rvfi);
      longint unsigned values[RvscoutFields], unknown[RvscoutFields];
      require_known("rvfi_valid", {63'b0, valid});
      if (valid !== 1'b1) return;
      for (int i = 0; i < RvscoutFields; i++) begin
        logic [63:0] field = rvfi[64*(RvscoutFields-1-i)+:64];
        // A two-state variable takes X and Z as 0, so such a bit is in neither of these.
        bit [63:0] ones = field;
        bit [63:0] zeros = ~field;
        values[i]  = ones;
        unknown[i] = ~(ones | zeros);
      end
      note(rvscout_retire(handle, values, unknown));
    endfunction

    function void set_lines(logic [31:0] levels);
      require_known("the interrupt lines", {32'b0, levels});
      note(rvscout_set_lines(handle, levels));
    endfunction

    function void fail(string title);
      note(rvscout_fail(handle, title));
    endfunction

    function void tick();
      note(rvscout_tick(handle));
    endfunction

    function void finish();
      note(rvscout_finish(handle));
      has_program = 0;
    endfunction

    function string failure();
      return checked_text(rvscout_failure(handle));
    endfunction

    // Returns whether the bus fails it.
    function bit write(logic [63:0] address, int bytes, logic [63:0] data, logic [7:0] strobe);
      logic [63:0] lanes;
      int result;
      for (int i = 0; i < 8; i++) lanes[8*i+:8] = {8{strobe[i]}};
      require_known("a bus write's address", address);
      require_known("a bus write's strobe", lanes);
      require_known("a bus write's data", data & lanes);
      result = checked(rvscout_write(handle, address, bytes, data, int'(strobe)));
      return result != 0;
    endfunction

    // Returns whether the bus fails the read.
    function bit read(logic [63:0] address, int bytes, rvscout_purpose_e purpose, output longint unsigned data);
      int result;
      require_known("a bus read's address", address);
      result = rvscout_read(handle, address, bytes, purpose, data);
      void'(checked(result));
      return result != 0;
    endfunction

    function void waiting(rvscout_purpose_e purpose);
      void'(checked(rvscout_waiting(handle, purpose)));
    endfunction

    function int draw_waits(rvscout_purpose_e purpose);
      return checked(rvscout_draw_waits(handle, purpose));
    endfunction

    function bit [31:0] lines();
      longint levels = checked_long(rvscout_lines(handle));
      return levels[31:0];
    endfunction

    function bit reset_due();
      int result = checked(rvscout_reset_due(handle));
      return result != 0;
    endfunction

    function void hit(int point);
      void'(checked(rvscout_hit(handle, point)));
    endfunction

    function int covered();
      return checked(rvscout_covered(handle));
    endfunction

    function int total();
      return checked(rvscout_total(handle));
    endfunction

    function int point_count();
      return checked(rvscout_point_count(handle));
    endfunction

    function string point_name(int point);
      return checked_text(rvscout_point_name(handle, point));
    endfunction

    function int point_hits(int point);
      return checked(rvscout_point_hits(handle, point));
    endfunction

    function string summary();
      return checked_text(rvscout_summary(handle));
    endfunction
  endclass

endpackage
