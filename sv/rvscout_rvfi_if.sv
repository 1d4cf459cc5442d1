// What the UVM monitor samples on each rising edge. Drive every signal, widened by zeros.
interface rvscout_rvfi_if (
    input logic clk,
    input logic reset  // active high
);
  logic valid;
  rvscout_pkg::rvscout_rvfi_t rvfi;

  // A write that the bus accepts in this cycle, with its data in its lanes.
  logic write;
  logic [63:0] write_address, write_data;
  logic [7:0] write_strobe;

  logic fetch_waits;  // the bus keeps a fetch waiting in this cycle
  logic [31:0] lines;  // the interrupt inputs, each at its place in `mip`
endinterface
