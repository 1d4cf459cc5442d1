// The handshakes of AXI's five channels.
#pragma once

#include "sim/buses/bus.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {

constexpr std::size_t kAxiOutstanding = 8;

// A channel from the core. What it offers must stay as it is until it is taken.
template <class Payload>
struct InboundChannel {
  std::string_view name;
  Signal valid;
  Signal ready;
  Fifo<Payload, kAxiOutstanding> queue{};
  Payload held{};
  Bit is_held = false;
  Word waits = 0;

  void reset() {
    queue.clear();
    is_held = false;
    waits = 0;
    ready.drive(false);
  }
  void drive() const { ready.drive(waits == 0 && !queue.full()); }

  // `read` gives what the core offers, `same` compares two such, and `check` sees each that is taken.
  template <class Read, class Same, class Check>
  void sample(Environment& environment, Read&& read, Same&& same, Check&& check) {
    Bit is_broken = is_held;
    when(valid.high(), [&] {
      const Payload offered = read();
      when(is_held, [&] { is_broken = !same(held, offered); });
      is_held = !ready.high();
      when(is_held, [&] {
        held = offered;
        count_down(waits);
        environment.wait(offered.fetch);
      }).otherwise([&] {
        when(!is_broken, [&] { check(offered); });
        queue.push(offered);
        waits = environment.draw_waits(offered.fetch);
      });
    }).otherwise([&] { is_held = false; });
    when(is_broken,
         [&] { environment.report_broken(fmt::format("AXI: {} changed or was withdrawn before READY", name)); });
  }
};

// A channel to the core.
struct OutboundChannel {
  Signal valid;
  Signal ready;
  Signal id;
  Signal response;
  Word waits = 0;
  Bit was_taken = false;

  void reset() {
    waits = 0;
    was_taken = false;
    valid.drive(false);
  }
  // Takes back an answer that the core has taken.
  void drive() const {
    when(was_taken, [&] { valid.drive(false); });
  }
  void sample() { was_taken = valid.high() && (!ready.wired() || ready.high()); }

  // Call in each cycle in which there is an answer to give. Returns whether it may go out now.
  Bit opens(Environment& environment, const Bit& fetch) {
    const Bit is_open = !valid.high() && waits == 0;
    when(!valid.high() && !is_open, [&] {
      waits -= 1;
      environment.wait(fetch);
    });
    return is_open;
  }
  void offer(const Word& tag, const Bit& error) const {
    constexpr u64 kSlaveError = 2;
    valid.drive(true);
    id.set(tag);
    response.set(pick(error, kSlaveError, 0));
  }
};

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
