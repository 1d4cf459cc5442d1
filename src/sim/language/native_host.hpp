// What the environment and the buses need from the testbench that runs them, in this process.
#pragma once

#include <fmt/core.h>
#include <algorithm>

#include "check/judge/judge.hpp"
#include "sim/language/native.hpp"
#include "sim/verilator/model.hpp"

namespace rvscout {

// What a core did on its buses while it ran unchecked.
struct BusActivity {
  std::optional<u64> first_fetch;
  std::vector<event::BusWrite> writes;

  // Whether a write began at that address.
  [[nodiscard]] bool has_written(u64 address) const {
    return std::ranges::any_of(
        writes, [&](const event::BusWrite& write) { return write.address + std::countr_zero(write.mask) == address; });
  }
};

inline namespace native {

// The signal's value with its X and Z. Signal::get gives zero for those.
inline Word raw(const Signal& signal) { return signal.get(); }

// The core's ports. Each member throws InputError if the wire does not suit them.
class CorePorts {
 public:
  explicit CorePorts(Model& model) : model_(model) {}

  Signal input(const Wire& wire) { return model_.connect(wire, Model::Direction::input); }
  Signal output(const Wire& wire) { return model_.connect(wire, Model::Direction::output); }
  // Nothing if only the simulator will know. The wire then has at most 64 bits.
  [[nodiscard]] std::optional<unsigned> width_of(const Wire& wire) const { return model_.width_of(wire); }
  [[nodiscard]] Word bytes_of(const Wire& wire) const { return model_.width_of(wire) / 8; }

 private:
  Model& model_;
};

inline Bit is_packet(const Cue& cue) { return cue.kind == Cue::Kind::packet; }

class Host {
 public:
  // Both must outlive the host.
  Host(const Profile& profile, Judge& judge) : profile_(profile), judge_(judge) {}

  // It must outlive the run.
  void choose(const Program& program) { program_ = &program; }
  // Keeps what the buses do in `activity`, and hides their writes from the judge. Null ends that.
  void watch(BusActivity* activity) { activity_ = activity; }

  // The rest is what the environment and the buses call.

  // Puts the program in memory, and seeds the random numbers.
  void load(Word cycle) {
    memory_.clear();
    program_->load_into(memory_);
    rng_ = Rng::stream(program_->schedule.seed, cycle);
  }
  [[nodiscard]] const Schedule& schedule() const { return program_->schedule; }

  Word random() { return rng_.next(); }
  Word random_below(Word bound) { return rng_.below(bound); }

  // Each takes bytes that lie within one aligned double word. `mask` has ones in the bits to change.
  Word read(Word address, Word bytes) { return read_with_devices(profile_, memory_, address, bytes); }
  void write(Word address, Word bytes, Word data, Word mask) {
    memory_.write(address, bytes, (memory_.read(address, bytes) & ~mask) | (data & mask));
  }

  void report_fetch(Word address) {
    if (activity_ != nullptr && !activity_->first_fetch) activity_->first_fetch = address;
  }
  void report_write(Word cycle, Word address, const Lane& lane) {
    const event::BusWrite write{cycle, address, lane.data, static_cast<u8>(lane.strobe)};
    activity_ != nullptr ? activity_->writes.push_back(write) : judge_.take(write);
  }
  void report_lines(Word cycle, Word lines) { judge_.take(event::LinesChanged{cycle, lines}); }
  // A trace has room for the rule, but not for the detail.
  template <class... Values>
  [[gnu::cold]] void report_broken(Word cycle, const std::string& rule, std::string_view detail = "",
                                   Values... values) {
    judge_.take(event::Fault{cycle, Failure::Kind::protocol, rule, fmt::format(fmt::runtime(detail), values...)});
  }
  void report_unknown(Word cycle, const std::string& what) { judge_.take(event::Unknown{cycle, what}); }

 private:
  const Profile& profile_;
  Judge& judge_;
  const Program* program_ = nullptr;
  BusActivity* activity_ = nullptr;
  Memory memory_;
  Rng rng_;
};

}  // namespace native
}  // namespace rvscout
