// AXI4, and AXI4-Lite, which is AXI4 with the burst signals left out. Answers come in order.
/* verilator coverage_off */
module rvscout_axi4 (
    input wire [63:0] bytes, arvalid, araddr, arlen, arsize, arburst, arid, fetch, rready,
    input wire [63:0] awvalid, awaddr, awlen, awsize, awburst, awid, wvalid, write_data, strobe, wlast, bready,
    output wire [63:0] arready, awready, wready,
    output logic [63:0] rvalid, read_data, rresp, rid, rlast, bvalid, bresp, bid
);
  `include "rvscout_bus.svh"

  parameter bit HAS_ARSIZE = 0, HAS_ARBURST = 0, HAS_AWSIZE = 0, HAS_AWBURST = 0;
  parameter bit HAS_RREADY = 0, HAS_BREADY = 0, HAS_WLAST = 0;
  localparam logic [63:0] FIXED = 0, INCREMENTING = 1, WRAPPING = 2, SLAVE_ERROR = 2;

  typedef struct packed {
    logic [63:0] address;
    logic [63:0] beats;
    logic [63:0] size;  // of a beat, in bytes
    logic [63:0] kind;
    logic [63:0] wrap;
    logic [63:0] id;
    logic fetch;
    logic failed;
  } burst_t;
  localparam int BURST_BITS = 6 * 64 + 2;

  rvscout_axi_channel #(.NAME("AR"), .WIDTH(BURST_BITS)) reads (.ready(arready));
  rvscout_axi_channel #(.NAME("AW"), .WIDTH(BURST_BITS)) writes (.ready(awready));
  rvscout_axi_channel #(.NAME("W"), .WIDTH(64 + 8 + 1)) data (.ready(wready));

  logic [64:0] finished[$];  // the ID and the failure of each write that awaits its answer
  int read_waits, write_waits;
  logic read_taken, write_taken;

  initial {rresp, rid, rlast, bresp, bid} = '0;

  task reset;
    reads.reset;
    writes.reset;
    data.reset;
    finished.delete();
    {read_waits, write_waits, read_taken, write_taken, rvalid, bvalid} = '0;
  endtask

  task step(inout burst_t burst);
    if (burst.kind != FIXED) burst.address = next_beat(burst.address, burst.size, burst.wrap);
    burst.beats = burst.beats - 1;
  endtask

  task answer_read;
    burst_t burst;
    reply_t reply;
    reads.peek(burst);
    if (read_waits != 0) begin
      read_waits = read_waits - 1;
      env.note_wait(burst.fetch);
    end else begin
      env.perform({burst.address, 72'd0, 1'b0, burst.fetch, FETCHES && DATA && !HAS_FETCH}, bytes, reply);
      rvalid = 1;
      read_data = reply.data;
      rid = burst.id;
      rresp = reply.error ? SLAVE_ERROR : 0;
      latency(burst.fetch, read_waits);
      step(burst);
      rlast = 64'(burst.beats == 0);
      reads.advance(burst, burst.beats == 0);
    end
  endtask

  task answer_write;
    logic [64:0] oldest;
    if (write_waits != 0) begin
      write_waits = write_waits - 1;
      env.note_wait(0);
    end else begin
      oldest = finished.pop_front();
      bvalid = 1;
      bid = oldest[64:1];
      bresp = oldest[0] ? SLAVE_ERROR : 0;
      latency(0, write_waits);
    end
  endtask

  task drive;
    reads.drive;
    writes.drive;
    data.drive;
    if (read_taken) rvalid = 0;
    if (write_taken) bvalid = 0;
    if (reads.count != 0 && rvalid == 0) answer_read;
    if (finished.size() != 0 && bvalid == 0) answer_write;
  endtask

  function automatic logic [BURST_BITS-1:0] burst_of(input logic [63:0] at, input logic [63:0] length,
      input logic [63:0] size, input logic [63:0] kind, input logic [63:0] id, input logic is_fetch);
    logic [63:0] count, wrap;
    count = known_bits(length) + 1;
    wrap = kind === WRAPPING ? count * size : 0;
    return {at, count, size, known_bits(kind), wrap, id, is_fetch, 1'b0};
  endfunction

  function automatic logic [63:0] size_of(input logic wired, input logic [63:0] size);
    return wired ? 64'd1 << known_bits(size) % 8 : bytes;
  endfunction

  task check(input burst_t burst);
    logic [63:0] last, count;
    logic bad_wrap;
    count = burst.beats;
    last = align_down(burst.address, burst.size) + (count - 1) * burst.size;
    bad_wrap = (count != 2 && count != 4 && count != 8 && count != 16) || burst.address % burst.size != 0;
    if (burst.size > bytes || burst.kind == 3 || (burst.kind == WRAPPING && bad_wrap) ||
        (burst.kind == INCREMENTING && (last ^ burst.address) >> 12 != 0))
      trace.fault("protocol", "AXI: an illegal burst");
  endtask

  task write_beat;
    burst_t burst;
    reply_t reply;
    logic [72:0] beat;
    writes.peek(burst);
    data.peek(beat);
    data.advance(beat, 1);
    env.perform({burst.address, beat[72:1], 3'b100}, bytes, reply);
    burst.failed = burst.failed || reply.error;
    step(burst);
    if (HAS_WLAST && beat[0] != (burst.beats == 0)) trace.fault("protocol", "AXI: WLAST is not on the last beat");
    if (burst.beats == 0) finished.push_back({burst.id, burst.failed});
    writes.advance(burst, burst.beats == 0);
  endtask

  // An exclusive or is unknown wherever one of its terms is.
  task require_known_controls;
    require_known(arvalid, "arvalid");
    require_known(awvalid, "awvalid");
    require_known(wvalid, "wvalid");
    if (rvalid != 0) require_known(rready, "rready");
    if (bvalid != 0) require_known(bready, "bready");
    if (high(arvalid)) require_known(arlen ^ arsize ^ arburst ^ arid ^ fetch, "the AR channel");
    if (high(arvalid) && (!DATA || high(fetch))) require_known(araddr, "araddr");
    if (high(awvalid)) require_known(awaddr ^ awlen ^ awsize ^ awburst ^ awid, "the AW channel");
    if (high(wvalid)) require_known(strobe ^ wlast, "the W channel");
  endtask

  task sample;
    burst_t burst;
    logic [63:0] lanes;
    logic is_fetch, taken;
    require_known_controls;
    read_taken = rvalid != 0 && (!HAS_RREADY || high(rready));
    write_taken = bvalid != 0 && (!HAS_BREADY || high(bready));
    is_fetch = !DATA || high(fetch);
    burst = burst_of(araddr, arlen, size_of(HAS_ARSIZE, arsize), HAS_ARBURST ? arburst : INCREMENTING, arid, is_fetch);
    reads.sample(high(arvalid), burst, is_fetch, taken);
    if (taken) check(burst);
    burst = burst_of(awaddr, awlen, size_of(HAS_AWSIZE, awsize), HAS_AWBURST ? awburst : INCREMENTING, awid, 0);
    writes.sample(high(awvalid), burst, 0, taken);
    if (taken) check(burst);
    lanes = known_bits(strobe);
    data.sample(high(wvalid), {write_data & byte_mask(lanes[7:0]), lanes[7:0], high(wlast)}, 0, taken);
    if (writes.count != 0 && data.count != 0) write_beat;
  endtask
endmodule
