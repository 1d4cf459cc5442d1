// AXI4, and AXI4-Lite, which is AXI4 with the burst signals left out. Answers come in order.
#include "sim/buses/axi_channels.hpp"
#include "sim/buses/bus.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

// The types of burst.
constexpr u64 kFixed = 0;
constexpr u64 kIncrementing = 1;
constexpr u64 kWrapping = 2;

struct Burst {
  Word address = 0;
  Word beats = 1;
  Word size = 0;  // of a beat, in bytes
  Word type = kIncrementing;
  Word id = 0;
  Word wrap = 0;  // in bytes, or 0
  Bit fetch = false;
  Bit address_is_unknown = false;
  Bit failed = false;

  // Returns whether that was the last beat.
  Bit step() {
    when(type != kFixed, [&] { address = next_beat(address, size, wrap); });
    beats -= 1;
    return beats == 0;
  }
};

Bit same_bursts(const Burst& a, const Burst& b) {
  return a.address == b.address && a.beats == b.beats && a.size == b.size && a.type == b.type && a.id == b.id &&
         a.fetch == b.fetch;
}

struct Beat {
  Lanes lanes = Lanes();
  Bit last = false;
  static constexpr bool fetch = false;
};

// A write that awaits its answer.
struct FinishedWrite {
  Word id = 0;
  Bit failed = false;
};

class Axi final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    reads_.reset();
    writes_.reset();
    beats_.reset();
    read_answers_.reset();
    write_answers_.reset();
    finished_.clear();
  }

  void drive() override {
    reads_.drive();
    writes_.drive();
    beats_.drive();
    read_answers_.drive();
    write_answers_.drive();
    when(!reads_.queue.empty(),
         [&] { when(read_answers_.opens(environment(), reads_.queue.front().fetch), [&] { answer_read(); }); });
    when(!finished_.empty(), [&] { when(write_answers_.opens(environment(), false), [&] { answer_write(); }); });
  }

  void sample() override {
    require_known(reads_.valid, "arvalid");
    require_known(writes_.valid, "awvalid");
    require_known(beats_.valid, "wvalid");
    when(read_answers_.valid.high(), [&] { require_known(read_answers_.ready, "rready"); });
    when(write_answers_.valid.high(), [&] { require_known(write_answers_.ready, "bready"); });
    read_answers_.sample();
    write_answers_.sample();
    const auto check_burst = [&](const Burst& burst) { check(burst); };
    reads_.sample(
        environment(), [&] { return read_burst(); }, same_bursts, check_burst);
    writes_.sample(
        environment(), [&] { return write_burst(); }, same_bursts, check_burst);
    const auto same_beats = [&](const Beat& a, const Beat& b) {
      return same_lanes(a.lanes, b.lanes) && a.last == b.last;
    };
    beats_.sample(
        environment(), [&] { return offered_beat(); }, same_beats, [](const Beat& /*beat*/) {});
    when(!writes_.queue.empty() && !beats_.queue.empty() && !finished_.full(), [&] { write_beat(); });
  }

 private:
  struct AddressSignals {
    Signal address, length, size, type, id;
  };

  AddressSignals address_signals(const std::string& channel) {
    return {output(channel + "addr"), output(channel + "len"), output(channel + "size"), output(channel + "burst"),
            output(channel + "id")};
  }

  Burst offered_burst(const AddressSignals& signals, std::string_view channel) {
    for (const Signal* signal : {&signals.length, &signals.size, &signals.type, &signals.id})
      require_known(*signal, channel);
    Burst burst{.address = signals.address.get(),
                .beats = signals.length.get() + 1,
                .size = signals.size.wired() ? Word(u64{1} << signals.size.get() % 8) : width().bytes,
                .type = signals.type.wired() ? Word(signals.type.get()) : Word(kIncrementing),
                .id = signals.id.get()};
    burst.wrap = pick(burst.type == kWrapping, burst.beats * burst.size, 0);
    return burst;
  }

  Burst read_burst() {
    Burst burst = offered_burst(read_signals_, "the AR channel");
    burst.fetch = is_fetch();
    burst.address_is_unknown = is_unknown(aligned(raw(read_signals_.address), width().bytes));
    when(burst.fetch, [&] { require_known(read_signals_.address, "araddr"); });
    return burst;
  }

  Burst write_burst() {
    require_known(write_signals_.address, "the AW channel");
    return offered_burst(write_signals_, "the AW channel");
  }

  Beat offered_beat() {
    require_known(write_last_, "wlast");
    return {strobed_data(), write_last_.high()};
  }

  void check(const Burst& burst) {
    const Word last = aligned(burst.address, burst.size) + (burst.beats - 1) * burst.size;
    const Bit leaves_page = burst.type == kIncrementing && (last ^ burst.address) >> 12 != 0;
    const Bit can_wrap = (burst.beats == 2 || burst.beats == 4 || burst.beats == 8 || burst.beats == 16) &&
                         burst.address % burst.size == 0;
    when(burst.size > width().bytes || burst.type > kWrapping || (burst.type == kWrapping && !can_wrap) || leaves_page,
         [&] {
           environment().report_broken("AXI: an illegal burst",
                                       "It has type {} and {} beats of {} bytes, from {:#x}.\n", burst.type,
                                       burst.beats, burst.size, burst.address);
         });
  }

  void answer_read() {
    Burst& burst = reads_.queue.front();
    const Reply reply = perform({.address = burst.address,
                                 .fetch = burst.fetch,
                                 .may_fetch = may_fetch(),
                                 .address_is_unknown = burst.address_is_unknown});
    answer(reply);
    read_answers_.offer(burst.id, reply.error);
    read_answers_.waits = latency(burst.fetch);
    const Bit last = burst.step();
    read_last_.drive(last);
    when(last, [&] { reads_.queue.pop(); });
  }

  void answer_write() {
    write_answers_.offer(finished_.front().id, finished_.front().failed);
    write_answers_.waits = latency(false);
    finished_.pop();
  }

  void write_beat() {
    Burst& burst = writes_.queue.front();
    const Beat& beat = beats_.queue.front();
    const Reply reply = perform({.address = burst.address, .write = true, .lanes = beat.lanes});
    burst.failed = burst.failed || reply.error;
    const Bit last = burst.step();
    when(write_last_.wired() && beat.last != last,
         [&] { environment().report_broken("AXI: WLAST is not on the last beat"); });
    beats_.queue.pop();
    when(last, [&] {
      finished_.push({burst.id, burst.failed});
      writes_.queue.pop();
    });
  }

  AddressSignals read_signals_ = address_signals("ar");
  AddressSignals write_signals_ = address_signals("aw");
  InboundChannel<Burst> reads_{"AR", output("arvalid"), input("arready")};
  InboundChannel<Burst> writes_{"AW", output("awvalid"), input("awready")};
  InboundChannel<Beat> beats_{"W", output("wvalid"), input("wready")};
  OutboundChannel read_answers_{input("rvalid"), output("rready"), input("rid"), input("rresp")};
  OutboundChannel write_answers_{input("bvalid"), output("bready"), input("bid"), input("bresp")};
  Signal read_last_ = input("rlast");
  Signal write_last_ = output("wlast");
  Fifo<FinishedWrite, 4 * kAxiOutstanding> finished_;
};

}  // namespace

std::unique_ptr<Bus> make_axi(const BusSetup& setup) { return std::make_unique<Axi>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
