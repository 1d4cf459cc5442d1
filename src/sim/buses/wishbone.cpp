// Wishbone B4: classic cycles, with or without bursts; or pipelined, if there is a `stall` signal.
#include <fmt/core.h>

#include "sim/buses/bus.hpp"
#include "sim/buses/response_queue.hpp"

namespace rvscout {
namespace {

class Wishbone final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    responses_.clear();
    waits_ = 0;
    held_.reset();
    burst_next_.reset();
    stall_.drive(false);
    finish(nullptr);
  }

  void drive() override {
    const Response* due = responses_.due(environment());
    finish(due);
    answered_ = due != nullptr;
    if (answered_) responses_.pop();
    stalled_ = stall_.wired() && (responses_.full() || waits_ != 0);
    stall_.drive(stalled_);
  }

  void sample() override {
    const bool requested = cycle_.high() && (!select_.wired() || select_.high());
    if (held_) require_held(*held_, requested);
    if (!cycle_.high() && !responses_.empty())
      environment().break_protocol("Wishbone: CYC fell before the last ACK", "");
    if (!cycle_.high()) burst_next_.reset();
    if (!stall_.wired() && held_) {
      if (answered_) end_classic_beat();
      return;
    }
    held_.reset();
    if (!requested) return;
    const Transfer transfer = request();
    if (stalled_ || !stall_.wired()) held_ = transfer;
    if (stalled_) {
      waits_ -= waits_ != 0 ? 1 : 0;
      return environment().wait(transfer.fetch);
    }
    if (stall_.wired()) waits_ = environment().draw_waits(transfer.fetch);
    if (burst_next_ && *burst_next_ != align_down(transfer.address, bytes())) {
      environment().break_protocol(
          "Wishbone: a burst left its sequence",
          fmt::format("  expected  {:#x}\n  core      {:#x}\n", *burst_next_, transfer.address));
    }
    responses_.push({perform(transfer), latency(transfer.fetch), transfer.fetch});
  }

 private:
  // ACK and ERR exclude each other.
  void finish(const Response* response) {
    acknowledge_.drive(response != nullptr && !response->reply.error);
    if (response != nullptr) return answer(response->reply);
    stop_answering();
  }

  void end_classic_beat() {
    constexpr u64 kIncrementing = 2;
    const u64 wrap = burst_type_.get() == 0 ? 0 : bytes() * bit(burst_type_.get() + 1);
    burst_next_.reset();
    if (cycle_type_.get() == kIncrementing) burst_next_ = next_beat(held_->address, bytes(), wrap);
    held_.reset();
  }

  Signal cycle_ = output("cyc");
  Signal select_ = output("stb");
  Signal cycle_type_ = output("cti");
  Signal burst_type_ = output("bte");
  Signal acknowledge_ = input("ack");
  Signal stall_ = input("stall");
  ResponseQueue responses_;
  std::optional<Transfer> held_;
  std::optional<u64> burst_next_;
  unsigned waits_ = 0;  // before STALL falls
  bool answered_ = false;
  bool stalled_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_wishbone(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<Wishbone>(spec, model, environment);
}

}  // namespace rvscout
