// Writes the trace, and decides when the run is over. It judges nothing: rvscout does, from the trace.
/* verilator coverage_off */
module rvscout_trace;
  import rvscout_tb_pkg::*;

  localparam logic [63:0] TOHOST = 0, ECALL = 1, SIGNATURE = 2;
  // After the ending, the trace must catch up with the bus, or with an ecall the bus with the trace.
  localparam int DRAIN_CYCLES = 32, DRAIN_CYCLES_AFTER_ECALL = 500, DRAIN_RETIREMENTS = 12;
  localparam int HALTED_CYCLES = 1000;
  // Far more than the slowest core takes for an instruction under the longest stalls.
  localparam int CYCLES_PER_INSTRUCTION = 100;
  // The checker sees a PC late, and must see the limit passed for itself.
  localparam int BEYOND_LIMIT = 64;
  // Instructions that may lie between a PC and its register write.
  localparam int LAG = 5;

  int file;
  logic [64*LAG-1:0] recent_pcs;
  logic closed, ended, faulted, interrupted;
  logic [63:0] retired, retired_at, last_pc, progress_at, ended_at, retired_at_end, faulted_at;

  task open(input string header);
    string path;
    file = 0;
    if ($value$plusargs("trace=%s", path)) file = $fopen(path, "w");
    if (file == 0) $fatal(1, "rvscout: +trace=FILE is missing, or cannot be written");
    $fwrite(file, "%0s\n", header);
    {closed, ended, faulted, retired} = '0;
  endtask

  task start;
    $fwrite(file, "reset %0d\n", env.cycle);
    retired_at = env.cycle;
    progress_at = env.cycle;
    last_pc = 1;
    recent_pcs = 0;
    interrupted = 0;
  endtask

  // Only the first fault is written, as the rest follow from it.
  task fault(input string kind, input string text);
    if (!faulted) begin
      $fwrite(file, "%0s %0d %0s\n", kind, env.cycle, text);
      faulted_at = env.cycle;
    end
    faulted = 1;
  endtask

  task note_ending;
    if (!ended) begin
      ended_at = env.cycle;
      retired_at_end = retired;
    end
    ended = 1;
  endtask

  task interrupt_lines(input logic [63:0] lines);
    $fwrite(file, "irq %0d %0h\n", env.cycle, lines);
  endtask

  task bus_write(input logic [63:0] address, input logic [63:0] data, input logic [7:0] strobe);
    logic [63:0] offset, stored;
    $fwrite(file, "w %0d %0h %0h %0h\n", env.cycle, address, data, strobe);
    offset = env.tohost - address;
    if (offset < 8 && (strobe & -strobe) == 8'd1 << offset) begin
      stored = data >> 8 * offset;
      if (env.ending == TOHOST && stored !== 0) note_ending;
      if (env.ending == SIGNATURE && (stored === 'h001 || stored === 'h101)) note_ending;
    end
  endtask

  function automatic logic [31:0] instruction_at(input logic [63:0] pc);
    logic [63:0] low, upper;
    low = memory.read(pc);
    upper = memory.read(pc + 2);
    return {upper[15:0], low[15:0]};
  endfunction

  // `data` as the result of the instruction at `pc`, if that writes `register`. Any value is right for
  // bits that the target leaves open or waives, so where those are unknown they become zero.
  function automatic logic [63:0] result(input logic [63:0] pc, input logic [63:0] register, input logic [63:0] data);
    logic [63:0] open_bits;
    logic [31:0] bits;
    if (!unknown(data)) return data;
    bits = instruction_at(known_bits(pc));
    open_bits = bits[1:0] !== 3 || bits[11:7] === register[4:0] ? env.open_bits(bits) : 0;
    return known_bits(data) & open_bits | data & ~open_bits;
  endfunction

  // A core that stays at one instruction makes no progress.
  task retire(input logic [63:0] pc);
    retired = retired + 1;
    retired_at = env.cycle;
    if (pc !== last_pc) progress_at = env.cycle;
    last_pc = pc;
    if (env.ending == ECALL) if (instruction_at(known_bits(pc)) === 32'h73) note_ending;
  endtask

  task require_known(input logic [63:0] value, input string name);
    if (unknown(value)) fault("unknown", name);
  endtask

  // `pc` is the signal as it stands, as this cycle's PC is written later.
  task register_write(input logic [63:0] valid, input logic [63:0] number, input logic [63:0] data,
                      input logic [63:0] pc);
    logic [63:0] value;
    if (number !== 0) require_known(valid, "trace.write.valid");
    if (high(valid)) require_known(number, "trace.write.address");
    if (high(valid) && high(number)) begin
      value = data;
      for (int i = 0; i <= LAG && unknown(value); i++) value = result(i == LAG ? pc : recent_pcs[64*i+:64], number, value);
      $fwrite(file, "reg %0d %0h %0h\n", env.cycle, number[4:0], value);
    end
  endtask

  // Signals need not show an instruction that traps. So an ecall also counts as reached if the
  // instruction before it cannot jump, and yet the core went elsewhere.
  task find_hidden_ecall;
    logic [31:0] bits;
    logic jumps;
    bits = instruction_at(known_bits(last_pc));
    if (bits[1:0] == 3) jumps = bits[6:4] == 3'b110 || (bits[6:0] == 7'h73 && bits[14:12] == 0);
    else if (bits[1:0] == 1) jumps = bits[15:13] == 1 || bits[15:13] >= 5;
    else jumps = bits[1:0] == 2 && bits[15:13] == 4 && bits[6:2] == 0;
    bits = instruction_at(known_bits(last_pc + (bits[1:0] == 3 ? 4 : 2)));
    if (bits === 32'h73 && !jumps && !interrupted) note_ending;
  endtask

  task program_counter(input logic [63:0] valid, input logic [63:0] pc, input logic [63:0] intr);
    require_known(valid, "trace.valid");
    require_known(intr, "trace.intr");
    if (high(valid)) begin
      $fwrite(file, "pc %0d %0d %0h\n", env.cycle, env.fetch_waits, pc);
      if (env.ending == ECALL) find_hidden_ecall;
      retire(pc);
      recent_pcs = {recent_pcs[64*LAG-65:0], pc};
      interrupted = 0;
    end
    if (high(intr)) begin
      $fwrite(file, "intr %0d\n", env.cycle);
      interrupted = 1;
    end
  endtask

  task close(input string why);
    $fwrite(file, "end %0d %0s\n", env.cycle, why);
    $fclose(file);
    closed = 1;
  endtask

  // Call once a cycle. After a fault, nothing counts as progress.
  task check_progress(input logic [63:0] hang_cycles, input logic traced);
    if (!traced) progress_at = env.busy_at;
    if (ended) begin
      if (env.cycle - ended_at >= (env.ending == ECALL ? DRAIN_CYCLES_AFTER_ECALL : DRAIN_CYCLES) &&
          (!traced || retired - retired_at_end >= DRAIN_RETIREMENTS || env.cycle - retired_at > HALTED_CYCLES))
        close("tohost");
    end else if (env.cycle - progress_at > hang_cycles || (faulted && env.cycle - faulted_at >= DRAIN_CYCLES)) begin
      close("idle");
    end else if (traced ? retired > env.limit + BEYOND_LIMIT : env.cycle / CYCLES_PER_INSTRUCTION >= env.limit) begin
      close("limit");
    end
  endtask
endmodule
