// Types and plain functions that the parts of the testbench share.
/* verilator coverage_off */
package rvscout_tb_pkg;
  typedef struct packed {
    logic [63:0] address;
    logic [63:0] data;  // of a write, in its lanes
    logic [7:0] strobe;  // likewise
    logic write;
    logic fetch;
    logic may_fetch;  // the bus does not tell fetches from loads
  } transfer_t;

  typedef struct packed {
    logic [63:0] data;
    logic error;
  } reply_t;

  // An unknown bit counts as low, so that it never spreads into the testbench's own state.
  function automatic logic high(input logic [63:0] value);
    return (|value) === 1'b1;
  endfunction

  function automatic logic unknown(input logic [63:0] value);
    return (^value) !== 1'b0 && (^value) !== 1'b1;
  endfunction

  function automatic logic [63:0] known_bits(input logic [63:0] value);
    bit [63:0] two_state;
    two_state = value;
    return two_state;
  endfunction

  function automatic logic [63:0] byte_mask(input logic [7:0] lanes);
    return {{8{lanes[7]}}, {8{lanes[6]}}, {8{lanes[5]}}, {8{lanes[4]}},
            {8{lanes[3]}}, {8{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}};
  endfunction

  function automatic logic [63:0] align_down(input logic [63:0] address, input logic [63:0] size);
    return address & ~(size - 1);
  endfunction

  // The address after a beat of `size` bytes, in a burst that wraps every `wrap` bytes unless that is 0.
  function automatic logic [63:0] next_beat(input logic [63:0] address, input logic [63:0] size,
                                            input logic [63:0] wrap);
    return (address & ~(wrap - 1)) | (((address & ~(size - 1)) + size) & (wrap - 1));
  endfunction
endpackage
