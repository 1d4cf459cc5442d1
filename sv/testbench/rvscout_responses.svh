// The responses that a pipelined bus still owes, in order.
localparam int SLOTS = 8;
logic [64:0] replies[SLOTS];
int reply_waits[SLOTS];
logic reply_is_fetch[SLOTS];
int oldest, owed;

task accept(input transfer_t transfer);
  reply_t reply;
  int waits;
  env.perform(transfer, bytes, reply);
  latency(transfer.fetch, waits);
  replies[(oldest+owed)%SLOTS] = reply;
  reply_waits[(oldest+owed)%SLOTS] = waits;
  reply_is_fetch[(oldest+owed)%SLOTS] = transfer.fetch;
  owed = owed + 1;
endtask

// Call once a cycle. Answers if the oldest response has served its wait states.
task answer_if_due(output logic due);
  due = owed != 0 && reply_waits[oldest] == 0;
  error = 0;
  if (due) begin
    answer(replies[oldest]);
    oldest = (oldest + 1) % SLOTS;
    owed = owed - 1;
  end else if (owed != 0) begin
    reply_waits[oldest] = reply_waits[oldest] - 1;
    env.note_wait(reply_is_fetch[oldest]);
  end
endtask
