// AXI4, and AXI4-Lite, which is AXI4 with the burst signals left out. Answers come in order.
#include <fmt/core.h>

#include <deque>

#include "sim/buses/bus.hpp"

namespace rvscout {
namespace {

constexpr std::size_t kOutstanding = 8;
constexpr u64 kSlaveError = 2;

struct Burst {
  u64 address = 0;
  u64 beats = 1;
  u64 size = 0;  // of a beat, in bytes
  u64 type = 1;  // fixed, incrementing or wrapping
  u64 id = 0;
  bool fetch = false;
  u64 wrap = 0;
  bool failed = false;
  bool operator==(const Burst&) const = default;

  // Returns whether that was the last beat.
  bool step() {
    if (type != 0) address = next_beat(address, size, wrap);
    return --beats == 0;
  }
};

struct Beat {
  u64 data = 0;
  u64 strobe = 0;
  bool last = false;
  bool operator==(const Beat&) const = default;
};

// A channel from the core. What it offers must stay as it is until it is taken.
template <class Payload>
struct Inbound {
  std::string_view name;
  Signal valid;
  Signal ready;
  std::deque<Payload> queue{};
  std::optional<Payload> held{};
  unsigned waits = 0;

  void reset() {
    queue.clear();
    held.reset();
    waits = 0;
    ready.drive(false);
  }
  void drive() const { ready.drive(waits == 0 && queue.size() < kOutstanding); }

  // Returns whether it took the payload.
  template <class Read>
  bool sample(Environment& environment, bool fetch, Read&& read) {
    const std::optional<Payload> offered = valid.high() ? std::optional(read()) : std::nullopt;
    if (held && held != offered) {
      environment.break_protocol(fmt::format("AXI: {} changed or was withdrawn before READY", name), "");
    }
    held = ready.high() ? std::nullopt : offered;
    if (!offered) return false;
    if (held) {
      waits -= waits != 0 ? 1 : 0;
      environment.wait(fetch);
      return false;
    }
    queue.push_back(*offered);
    waits = environment.draw_waits(fetch);
    return true;
  }
};

// A channel to the core.
struct Outbound {
  Signal valid;
  Signal ready;
  Signal id;
  Signal response;
  unsigned waits = 0;

  void reset() {
    waits = 0;
    valid.drive(false);
  }
  // Whether a new answer may go out now.
  bool opens(Environment& environment, bool fetch) {
    if (valid.high()) return false;
    if (waits == 0) return true;
    --waits;
    environment.wait(fetch);
    return false;
  }
  void offer(u64 tag, bool error) const {
    valid.drive(true);
    id.set(tag);
    response.set(error ? kSlaveError : 0);
  }
  [[nodiscard]] bool taken() const { return valid.high() && (!ready.wired() || ready.high()); }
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
    read_taken_ = write_taken_ = false;
  }

  void drive() override {
    reads_.drive();
    writes_.drive();
    beats_.drive();
    if (read_taken_) read_answers_.valid.drive(false);
    if (write_taken_) write_answers_.valid.drive(false);
    if (!reads_.queue.empty() && read_answers_.opens(environment(), reads_.queue.front().fetch)) answer_read();
    if (!finished_.empty() && write_answers_.opens(environment(), false)) {
      write_answers_.offer(finished_.front().id, finished_.front().failed);
      write_answers_.waits = latency(false);
      finished_.pop_front();
    }
  }

  void sample() override {
    read_taken_ = read_answers_.taken();
    write_taken_ = write_answers_.taken();
    const bool fetch = request().fetch;
    if (reads_.sample(environment(), fetch, [&] { return read_fields_.get(bytes(), fetch); }))
      check(reads_.queue.back());
    if (writes_.sample(environment(), false, [&] { return write_fields_.get(bytes(), false); }))
      check(writes_.queue.back());
    beats_.sample(environment(), false, [&] {
      return Beat{write_data() & byte_mask(strobe()), strobe(), write_last_.high()};
    });
    if (!writes_.queue.empty() && !beats_.queue.empty()) write_beat();
  }

 private:
  struct Fields {
    Signal address, length, size, type, id;

    [[nodiscard]] Burst get(unsigned bytes, bool fetch) const {
      Burst burst{address.get(),
                  length.get() + 1,
                  size.wired() ? bit(size.get() % 8) : bytes,
                  type.wired() ? type.get() : 1,
                  id.get(),
                  fetch};
      burst.wrap = burst.type == 2 ? burst.beats * burst.size : 0;
      return burst;
    }
  };

  Fields fields(const std::string& channel) {
    return {output(channel + "addr"), output(channel + "len"), output(channel + "size"), output(channel + "burst"),
            output(channel + "id")};
  }

  void check(const Burst& burst) {
    const u64 last = align_down(burst.address, burst.size) + (burst.beats - 1) * burst.size;
    const bool bad_wrap = burst.type == 2 && (!std::has_single_bit(burst.beats) || burst.beats == 1 ||
                                              burst.beats > 16 || burst.address % burst.size != 0);
    if (burst.size > bytes() || burst.type == 3 || bad_wrap || (burst.type == 1 && (last ^ burst.address) >> 12 != 0)) {
      environment().break_protocol("AXI: an illegal burst",
                                   fmt::format("It has type {} and {} beats of {} bytes, from {:#x}.\n", burst.type,
                                               burst.beats, burst.size, burst.address));
    }
  }

  void answer_read() {
    Burst& burst = reads_.queue.front();
    const Reply reply = perform({.address = burst.address, .fetch = burst.fetch, .may_fetch = request().may_fetch});
    answer(reply);
    read_answers_.offer(burst.id, reply.error);
    read_answers_.waits = latency(burst.fetch);
    const bool last = burst.step();
    read_last_.drive(last);
    if (last) reads_.queue.pop_front();
  }

  void write_beat() {
    Burst& burst = writes_.queue.front();
    const Beat beat = beats_.queue.front();
    beats_.queue.pop_front();
    burst.failed |= perform({burst.address, beat.data, static_cast<u8>(beat.strobe), true}).error;
    const bool last = burst.step();
    if (write_last_.wired() && beat.last != last)
      environment().break_protocol("AXI: WLAST is not on the last beat", "");
    if (!last) return;
    finished_.push_back(burst);
    writes_.queue.pop_front();
  }

  Fields read_fields_ = fields("ar");
  Fields write_fields_ = fields("aw");
  Inbound<Burst> reads_{"AR", output("arvalid"), input("arready")};
  Inbound<Burst> writes_{"AW", output("awvalid"), input("awready")};
  Inbound<Beat> beats_{"W", output("wvalid"), input("wready")};
  Outbound read_answers_{input("rvalid"), output("rready"), input("rid"), input("rresp")};
  Outbound write_answers_{input("bvalid"), output("bready"), input("bid"), input("bresp")};
  Signal read_last_ = input("rlast");
  Signal write_last_ = output("wlast");
  std::deque<Burst> finished_;  // writes that await their answer
  bool read_taken_ = false;
  bool write_taken_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_axi(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<Axi>(spec, model, environment);
}

}  // namespace rvscout
