// The world outside the core. This file reads the stimulus, and has the memory's devices and the random
// numbers. rvscout writes all that plays the schedule and speaks the protocols into rvscout_buses.svh.
/* verilator coverage_off */
module rvscout_environment;
  import rvscout_tb_pkg::*;

  localparam logic [63:0] GOLDEN = 64'h9e3779b97f4a7c15;

  // The stimulus.
  string path;
  int file;
  logic [63:0] seed, random_start, limit, ending, tohost, reset_at;
  logic [63:0] acknowledge, wake_line, wake_after, wakes;
  int errors, devices, cues, opens;
  logic [63:0] error_base[], error_size[], error_access[];
  logic [63:0] device_base[], device_size[], device_value[];
  logic [63:0] cue_address[], cue_interrupt[], cue_values[];
  logic [63:0] open_pattern[], open_mask[];

  logic [63:0] random_state, drawn;

  // The tasks initialise, start, tick, reset_buses, drive_buses and sample_buses, and the variables
  // cycle, lines, busy_at, transfers and fetch_waits.
  `include "rvscout_buses.svh"

  task require_narrow(input logic [63:0] bytes, input string port);
    if (bytes != 4 && bytes != 8)
      $fatal(1, "rvscout: %0s must have 32 or 64 bits, unless the target file gives it with its range", port);
  endtask

  task require(input logic ok);
    if (!ok) $fatal(1, "rvscout: +stimulus=%0s is missing, cut off, or of another version", path);
  endtask

  task open;
    initialise;
    path = "";
    require($value$plusargs("stimulus=%s", path) != 0);
  endtask

  // Loads the program, for a core that leaves reset in cycle `at`.
  task load(input logic [63:0] at);
    logic [63:0] a, b, c;
    int count;
    file = $fopen(path, "r");
    require(file != 0);
    count = $fscanf(file, "stimulus 2 seed %h %h limit %h ending %h %h reset %h", seed, random_start, limit, ending,
                    tohost, reset_at);
    require(count == 6);
    count = $fscanf(file, " acknowledge %h wake %h %h %h errors %h", acknowledge, wake_line, wake_after, wakes, errors);
    require(count == 5);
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
    random_state = mix(seed + GOLDEN);
    random_state = mix((random_state ^ at) + GOLDEN);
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

  // These two leave their number in `drawn`.
  task draw;
    random_state = random_state + GOLDEN;
    drawn = mix(random_state);
  endtask

  task draw_below(input logic [63:0] bound);
    logic [127:0] product;
    draw;
    product = {64'd0, drawn} * {64'd0, bound};
    drawn = product[127:64];
  endtask

  function automatic logic [63:0] read(input logic [63:0] address);
    logic [63:0] data;
    data = memory.read(address);
    for (int i = devices - 1; i >= 0; i--) begin
      if (address - device_base[i] < device_size[i]) data = device_value[i] * 64'h100000001;
    end
    return data;
  endfunction
endmodule
