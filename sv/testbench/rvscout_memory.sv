// Sparse memory, in which what was never written reads as zero. It is a hash table of 8-byte words,
// as Icarus has no associative arrays.
/* verilator coverage_off */
module rvscout_memory;
  // A key is a word's address plus one, and 0 marks a free slot.
  bit [63:0] keys[], old_keys[];
  logic [63:0] words[], old_words[];
  int slots, used;

  task allocate(input int count);
    slots = count;
    keys = new[count];
    words = new[count];
    for (int i = 0; i < count; i++) keys[i] = 0;
  endtask

  task clear;
    allocate(1024);
    used = 0;
  endtask

  // The slot that holds the key, or the free one in which it belongs.
  function automatic int find(input logic [63:0] key);
    logic [63:0] hash;
    int slot;
    hash = key * 64'h9e3779b97f4a7c15;
    slot = hash[62:32] & (slots - 1);
    while (keys[slot] != 0 && keys[slot] != key) slot = (slot + 1) & (slots - 1);
    return slot;
  endfunction

  task grow;
    int slot;
    old_keys = keys;
    old_words = words;
    allocate(4 * slots);
    for (int i = 0; i < slots / 4; i++) begin
      if (old_keys[i] != 0) begin
        slot = find(old_keys[i]);
        keys[slot] = old_keys[i];
        words[slot] = old_words[i];
      end
    end
  endtask

  // The bytes from the address to the end of its word.
  function automatic logic [63:0] read(input logic [63:0] address);
    int slot;
    slot = find({address[63:3], 3'd1});
    if (keys[slot] == 0) return 0;
    return words[slot] >> 8 * address[2:0];
  endfunction

  // Changes the bits of `mask`, which must lie within the address's word.
  task write(input logic [63:0] address, input logic [63:0] data, input logic [63:0] mask);
    int slot;
    if (2 * used >= slots) grow;
    slot = find({address[63:3], 3'd1});
    if (keys[slot] == 0) begin
      keys[slot] = {address[63:3], 3'd1};
      words[slot] = 0;
      used = used + 1;
    end
    words[slot] = words[slot] & ~(mask << 8 * address[2:0]) | (data & mask) << 8 * address[2:0];
  endtask
endmodule
