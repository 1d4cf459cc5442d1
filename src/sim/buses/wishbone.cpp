// Wishbone B4: classic cycles, with or without bursts; or pipelined, if there is a `stall` signal.
#include "sim/buses/bus.hpp"
#include "sim/buses/response_queue.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

class Wishbone final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    responses_.clear();
    waits_ = 0;
    is_held_ = in_burst_ = false;
    stall_.drive(false);
    acknowledge_.drive(false);
    stop_answering();
  }

  void drive() override {
    answered_ = responses_.is_due(environment());
    // ACK and ERR exclude each other.
    acknowledge_.drive(answered_ && !responses_.front().reply.error);
    when(answered_, [&] {
      answer(responses_.front().reply);
      responses_.pop();
    }).otherwise([&] { stop_answering(); });
    stalled_ = is_pipelined() && (responses_.full() || waits_ != 0);
    stall_.drive(stalled_);
  }

  void sample() override {
    require_known(cycle_, "cyc");
    const Bit in_cycle = cycle_.high();
    when(in_cycle, [&] { require_known(select_, "stb"); }).otherwise([&] { in_burst_ = false; });
    const Bit requested = in_cycle && (!select_.wired() || select_.high());
    when(is_held_, [&] { require_held(held_, requested); });
    when(!in_cycle && !responses_.empty(),
         [&] { environment().report_broken("Wishbone: CYC fell before the last ACK"); });
    // In a classic cycle, the core holds its request until the answer.
    when(!is_pipelined() && is_held_, [&] { when(answered_, [&] { end_classic_beat(); }); }).otherwise([&] {
      is_held_ = requested && (stalled_ || !is_pipelined());
      when(requested, [&] { take_request(); });
    });
  }

 private:
  [[nodiscard]] bool is_pipelined() const { return stall_.wired(); }

  void take_request() {
    held_ = request();
    when(stalled_, [&] {
      count_down(waits_);
      environment().wait(held_.fetch);
    }).otherwise([&] {
      if (is_pipelined()) waits_ = environment().draw_waits(held_.fetch);
      when(in_burst_ && burst_next_ != aligned(held_.address, width().bytes), [&] {
        environment().report_broken("Wishbone: a burst left its sequence", "  expected  {:#x}\n  core      {:#x}\n",
                                    burst_next_, held_.address);
      });
      responses_.push({perform(held_), latency(held_.fetch), held_.fetch});
    });
  }

  void end_classic_beat() {
    constexpr u64 kIncrementing = 2;
    require_known(cycle_type_, "cti");
    in_burst_ = cycle_type_.get() == kIncrementing;
    when(in_burst_, [&] {
      require_known(burst_type_, "bte");
      const Word wrap = pick(burst_type_.get() == 0, 0, width().bytes << (burst_type_.get() % 4 + 1));
      burst_next_ = next_beat(held_.address, width().bytes, wrap);
    });
    is_held_ = false;
  }

  Signal cycle_ = output("cyc");
  Signal select_ = output("stb");
  Signal cycle_type_ = output("cti");
  Signal burst_type_ = output("bte");
  Signal acknowledge_ = input("ack");
  Signal stall_ = input("stall");
  ResponseQueue responses_;
  Transfer held_;
  Bit is_held_ = false;
  Word burst_next_ = 0;
  Bit in_burst_ = false;
  Word waits_ = 0;  // before STALL falls
  Bit answered_ = false;
  Bit stalled_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_wishbone(const BusSetup& setup) { return std::make_unique<Wishbone>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
