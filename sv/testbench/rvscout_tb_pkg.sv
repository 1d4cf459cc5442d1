// Plain functions that the parts of the testbench share.
/* verilator coverage_off */
package rvscout_tb_pkg;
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
endpackage
