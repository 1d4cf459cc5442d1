// An AXI channel from the core, and the queue behind it. What it offers must stay as it is until it is taken.
/* verilator coverage_off */
module rvscout_axi_channel #(
    parameter NAME = "AR",
    parameter int WIDTH = 1
) (
    output logic [63:0] ready
);
  localparam int SLOTS = 8;

  logic [WIDTH-1:0] queue[SLOTS];
  logic [WIDTH-1:0] waiting;
  logic held;
  int oldest, count, waits;

  task reset;
    {oldest, count, waits, held, ready} = '0;
  endtask

  task drive;
    ready = 64'(waits == 0 && count < SLOTS);
  endtask

  task sample(input logic valid, input logic [WIDTH-1:0] offered, input logic fetch, output logic taken);
    if (held && (!valid || offered !== waiting))
      trace.fault("protocol", $sformatf("AXI: %0s changed or was withdrawn before READY", NAME));
    held = valid && ready == 0;
    taken = valid && ready != 0;
    waiting = offered;
    if (held) begin
      if (waits != 0) waits = waits - 1;
      env.note_wait(fetch);
    end
    if (taken) begin
      queue[(oldest+count)%SLOTS] = offered;
      count = count + 1;
      env.draw_waits(fetch, waits);
    end
  endtask

  task peek(output logic [WIDTH-1:0] front);
    front = queue[oldest];
  endtask

  // Replaces the oldest entry, or drops it if it is `done`.
  task advance(input logic [WIDTH-1:0] front, input logic done);
    queue[oldest] = front;
    if (done) begin
      oldest = (oldest + 1) % SLOTS;
      count = count - 1;
    end
  endtask
endmodule
