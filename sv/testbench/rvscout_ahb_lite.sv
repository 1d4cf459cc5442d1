// AHB-Lite: the address phase of one transfer overlaps the data phase of the one before.
/* verilator coverage_off */
module rvscout_ahb_lite (
    input wire [63:0] bytes, htrans, hsize, address, write, write_data, fetch,
    output logic [63:0] hready, read_data, error
);
  wire [63:0] strobe = 0;
  `include "rvscout_request.svh"

  transfer_t current;  // in its data phase
  transfer_t waiting;  // in an address phase that has had to wait
  logic busy, held, failing;
  int waits_left;

  task reset;
    {busy, held, failing, waits_left, error} = '0;
    hready = 1;
  endtask

  task drive;
    reply_t reply;
    error = 0;
    hready = 64'(!busy || waits_left == 0);
    if (hready == 0) begin
      waits_left = waits_left - 1;
      env.note_wait(current.fetch);
    end
    // An error takes two cycles, of which the first is a wait state.
    if (busy && failing && waits_left == 0) answer({64'd0, 1'b1});
    if (busy && hready != 0 && !current.write) begin
      env.perform(current, bytes, reply);
      answer(reply);
    end
  endtask

  task read_address_phase(output transfer_t transfer);
    logic [63:0] lanes;
    read_request(transfer);
    require_known(hsize, "hsize");
    lanes = ((64'd1 << (1 << known_bits(hsize) % 4)) - 1) << transfer.address % bytes;
    if (transfer.write) transfer.strobe = lanes[7:0];
  endtask

  task start(input transfer_t transfer);
    logic [63:0] size;
    size = 64'd1 << known_bits(hsize) % 8;
    if (size > bytes || transfer.address % size != 0)
      trace.fault("protocol", "AHB-Lite: a transfer is misaligned or too wide");
    current = transfer;
    failing = env.fails(transfer, bytes);
    latency(transfer.fetch, waits_left);
    if (failing) waits_left = waits_left + 1;
  endtask

  task sample;
    transfer_t offered;
    reply_t reply;
    logic active;
    require_known(htrans, "htrans");
    active = high(htrans >> 1);
    if (active) read_address_phase(offered);
    // After the first cycle of an error, the next transfer may be cancelled.
    if (held && !(busy && failing && hready != 0) && (!active || offered !== waiting)) report_change(active);
    held = active && hready == 0;
    waiting = offered;
    if (hready != 0) begin
      if (busy && current.write) begin
        current.data = write_data & byte_mask(current.strobe);
        env.perform(current, bytes, reply);
      end
      busy = active;
      if (active) start(offered);
    end
  endtask
endmodule
