// The world outside the core: memory, wait states, bus errors and interrupt lines, played from the
// stimulus. It draws the same random numbers in the same order as src/sim/environment/environment.cpp.
/* verilator coverage_off */
module rvscout_environment;
  import rvscout_tb_pkg::*;

  localparam logic [63:0] NEVER = ~64'd0;
  localparam logic [63:0] GOLDEN = 64'h9e3779b97f4a7c15;
  localparam int LOOK_AHEAD = 6;

  // The stimulus.
  string path;
  int file;
  logic [63:0] seed, random_start, limit, ending, tohost, reset_at;
  logic [63:0] acknowledge, unmaskable, wake_line, wake_soon, wake_late, wake_count;
  int errors, devices, cues, opens;
  logic [63:0] error_base[], error_size[], error_access[];
  logic [63:0] device_base[], device_size[], device_value[];
  logic [63:0] cue_address[], cue_interrupt[], cue_values[];
  logic [63:0] open_pattern[], open_mask[];

  logic [63:0] cycle, busy_at, transfers, fetch_waits, random_state;
  logic [7:0] fetch_odds, data_odds, longest_stall;
  logic [63:0] cue_from[];  // the cycle in which a fired cue raises its line; NEVER once it is over
  int first_live_cue, next_cue;
  logic [31:0] held, lines;
  logic [63:0] wake_after, wakes;
  logic waking;

  task require(input logic ok);
    if (!ok) $fatal(1, "rvscout: +stimulus=%0s is missing, cut off, or of another version", path);
  endtask

  task open;
    cycle = 0;
    path = "";
    require($value$plusargs("stimulus=%s", path) != 0);
  endtask

  task load;
    logic [63:0] a, b, c;
    int count;
    file = $fopen(path, "r");
    require(file != 0);
    count = $fscanf(file, "stimulus 1 seed %h %h limit %h ending %h %h reset %h", seed, random_start, limit, ending,
                    tohost, reset_at);
    require(count == 6);
    count = $fscanf(file, " acknowledge %h %h wake %h %h %h %h errors %h", acknowledge, unmaskable, wake_line,
                    wake_soon, wake_late, wake_count, errors);
    require(count == 7);
    error_base = new[errors];
    error_size = new[errors];
    error_access = new[errors];
    for (int i = 0; i < errors; i++) begin
      read_row(a, b, c);
      error_base[i] = a;
      error_size[i] = b;
      error_access[i] = c;
    end
    count = $fscanf(file, " devices %h", devices);
    require(count == 1);
    device_base = new[devices];
    device_size = new[devices];
    device_value = new[devices];
    for (int i = 0; i < devices; i++) begin
      read_row(a, b, c);
      device_base[i] = a;
      device_size[i] = b;
      device_value[i] = c;
    end
    load_cues;
    load_open_results;
    load_image;
    $fclose(file);
  endtask

  task read_row(output logic [63:0] a, output logic [63:0] b, output logic [63:0] c);
    int count;
    count = $fscanf(file, " %h %h %h", a, b, c);
    require(count == 3);
  endtask

  task load_cues;
    logic [63:0] a, b, c;
    int count;
    count = $fscanf(file, " cues %h", cues);
    require(count == 1);
    cue_address = new[cues];
    cue_interrupt = new[cues];
    cue_values = new[cues];
    cue_from = new[cues];
    for (int i = 0; i < cues; i++) begin
      read_row(a, b, c);
      cue_address[i] = a;
      cue_interrupt[i] = b;
      cue_values[i] = c;
    end
  endtask

  task load_open_results;
    logic [63:0] pattern, bits;
    int count;
    count = $fscanf(file, " open %h", opens);
    require(count == 1);
    open_pattern = new[opens];
    open_mask = new[opens];
    for (int i = 0; i < opens; i++) begin
      count = $fscanf(file, " %h %h", pattern, bits);
      require(count == 2);
      open_pattern[i] = pattern;
      open_mask[i] = bits;
    end
  endtask

  task load_image;
    logic [63:0] address, data;
    int count, words;
    count = $fscanf(file, " words %h", words);
    require(count == 1);
    memory.clear;
    for (int i = 0; i < words; i++) begin
      count = $fscanf(file, " %h %h", address, data);
      require(count == 2);
      memory.write(address, data, ~64'd0);
    end
  endtask

  // The bits of an instruction's result that may have any value.
  function automatic logic [63:0] open_bits(input logic [31:0] instruction);
    logic [63:0] pattern, bits;
    bits = 0;
    for (int i = 0; i < opens; i++) begin
      pattern = open_pattern[i];
      if ((instruction & pattern[63:32]) === pattern[31:0]) bits = bits | open_mask[i];
    end
    return bits;
  endfunction

  // SplitMix64.
  function automatic logic [63:0] mix(input logic [63:0] state);
    logic [63:0] z;
    z = (state ^ (state >> 30)) * 64'hbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 64'h94d049bb133111eb;
    return z ^ (z >> 31);
  endfunction

  task draw(output logic [63:0] value);
    random_state = random_state + GOLDEN;
    value = mix(random_state);
  endtask

  task draw_below(input logic [7:0] bound, output logic [7:0] value);
    logic [63:0] random;
    logic [71:0] product;
    draw(random);
    product = {8'd0, random} * {64'd0, bound};
    value = product[71:64];
  endtask

  // How many wait states a phase of a transfer gets.
  task draw_waits(input logic fetch, output int waits);
    logic [7:0] odds, value;
    odds = fetch ? fetch_odds : data_odds;
    waits = 0;
    if (odds != 0) begin
      draw_below(255, value);
      if (value < odds) begin
        draw_below(longest_stall, value);
        waits = 1 + value;
      end
    end
  endtask

  task arm_wake;
    wake_after = wake_count == 0 ? NEVER : wakes < wake_count ? wake_soon : wake_late;
  endtask

  // Loads the program and starts its schedule, for a core that leaves reset in cycle `at`.
  task start(input logic [63:0] at);
    load;
    random_state = mix(seed + GOLDEN);
    random_state = mix((random_state ^ at) + GOLDEN);
    cycle = at;
    busy_at = at;
    {transfers, fetch_waits, wakes, held, lines, waking, fetch_odds, data_odds} = '0;
    longest_stall = 1;
    first_live_cue = 0;
    next_cue = 0;
    arm_wake;
  endtask

  // Call in each cycle that a transfer waits.
  task note_wait(input logic fetch);
    busy_at = cycle;
    if (fetch) fetch_waits = fetch_waits + 1;
  endtask

  task fire_next_cue;
    logic [63:0] values;
    values = cue_values[next_cue];
    if (cue_interrupt[next_cue] != 0) begin
      cue_from[next_cue] = cycle + 1 + values[15:8];
    end else begin
      cue_from[next_cue] = NEVER;
      {fetch_odds, data_odds, longest_stall} = values[23:0];
    end
    next_cue = next_cue + 1;
  endtask

  // A cache can hide a fetch, so a cue that is fetched also fires the few before it.
  task fire_cues(input logic [63:0] address, input logic [63:0] bytes);
    for (int i = next_cue; i < cues && i < next_cue + LOOK_AHEAD; i++) begin
      if (cue_address[i] - address < bytes) while (next_cue <= i) fire_next_cue;
    end
  endtask

  function automatic logic fails(input transfer_t transfer, input logic [63:0] bytes);
    logic [63:0] address, access;
    logic found;
    address = align_down(transfer.address, bytes);
    access = transfer.write ? 2 : transfer.fetch ? 4 : 1;
    found = 0;
    for (int i = 0; i < errors; i++) begin
      if ((error_access[i] & access) != 0 && address - error_base[i] < error_size[i]) found = 1;
    end
    return found;
  endfunction

  function automatic logic [63:0] read(input logic [63:0] address);
    logic [63:0] data;
    data = memory.read(address);
    for (int i = devices - 1; i >= 0; i--) begin
      if (address - device_base[i] < device_size[i]) data = device_value[i] * 64'h100000001;
    end
    return data;
  endfunction

  task write(input logic [63:0] address, input logic [63:0] data, input logic [7:0] strobe, input logic [63:0] bytes);
    logic [63:0] offset, line;
    memory.write(address, data, byte_mask(strobe));
    trace.bus_write(address, data, strobe);
    offset = acknowledge - address;
    if (acknowledge != 0 && offset < bytes && strobe[offset[2:0]]) begin
      line = known_bits(data >> 8 * offset) & 31;
      held = held & ~(line == 0 ? unmaskable[31:0] : 32'd1 << line);
    end
  endtask

  // Carries out a transfer on a bus that is `bytes` wide.
  task perform(input transfer_t transfer, input logic [63:0] bytes, output reply_t reply);
    logic [63:0] address, data;
    logic failed;
    address = align_down(transfer.address, bytes);
    transfers = transfers + 1;
    busy_at = cycle;
    if (waking) arm_wake;
    waking = 0;
    if (transfer.fetch || transfer.may_fetch) fire_cues(address, bytes);
    failed = fails(transfer, bytes);
    data = 0;
    if (failed) draw(data);
    else if (transfer.write) write(known_bits(address), transfer.data, transfer.strobe, bytes);
    else if (unknown(address)) data = 'x;
    else data = read(address);
    reply = {data, failed};
  endtask

  // Moves to the next cycle, and sets the interrupt lines for it.
  task tick;
    logic [63:0] values;
    logic [31:0] pulses;
    cycle = cycle + 1;
    if (cycle - busy_at >= wake_after) begin
      waking = 1;
      wakes = wakes + 1;
      wake_after = NEVER;
    end
    pulses = waking ? 32'd1 << wake_line : 0;
    for (int i = first_live_cue; i < next_cue; i++) begin
      if (cycle >= cue_from[i]) begin
        values = cue_values[i];
        if (values[7:0] == 0) held = held | 32'd1 << values[23:16];
        if (cycle < cue_from[i] + values[7:0]) pulses = pulses | 32'd1 << values[23:16];
        else cue_from[i] = NEVER;
      end
      if (i == first_live_cue && cue_from[i] == NEVER) first_live_cue = i + 1;
    end
    if ((held | pulses) != lines) begin
      lines = held | pulses;
      trace.interrupt_lines(lines);
    end
  endtask
endmodule
