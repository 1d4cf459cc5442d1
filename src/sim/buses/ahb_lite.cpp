// AHB-Lite: the address phase of one transfer overlaps the data phase of the one before.
#include <fmt/core.h>

#include "sim/buses/bus.hpp"

namespace rvscout {
namespace {

class AhbLite final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    current_.reset();
    held_.reset();
    ready_.drive(true);
    stop_answering();
  }

  void drive() override {
    stop_answering();
    is_ready_ = !current_ || waits_ == 0;
    if (!is_ready_) {
      --waits_;
      environment().wait(current_->fetch);
    }
    // An error takes two cycles, of which the first is a wait state.
    if (current_ && failing_ && waits_ == 0) answer({0, true});
    if (current_ && is_ready_ && !current_->write) answer(perform(*current_));
    ready_.drive(is_ready_);
  }

  void sample() override {
    const bool active = transfer_type_.get() >= kNonSequential;
    // After the first cycle of an error, the next transfer may be cancelled.
    if (held_ && !(current_ && failing_ && is_ready_) && (!active || address_phase() != *held_)) {
      report_change(*held_, active ? std::optional(address_phase()) : std::nullopt);
    }
    held_ = active && !is_ready_ ? std::optional(address_phase()) : std::nullopt;
    if (!is_ready_) return;
    if (current_ && current_->write) {
      current_->data = write_data() & byte_mask(current_->strobe);
      perform(*current_);
    }
    current_.reset();
    if (active) begin(address_phase());
  }

 private:
  static constexpr u64 kNonSequential = 2;

  [[nodiscard]] Transfer address_phase() const {
    Transfer transfer = request();
    transfer.data = 0;
    if (transfer.write) transfer.strobe = low_mask(1U << size_.get() % 4) << transfer.address % bytes();
    return transfer;
  }

  void begin(const Transfer& transfer) {
    if (bit(size_.get() % 8) > bytes() || transfer.address % bit(size_.get() % 8) != 0) {
      environment().break_protocol("AHB-Lite: a transfer is misaligned or too wide",
                                   fmt::format("HADDR is {:#x} and HSIZE is {}.\n", transfer.address, size_.get()));
    }
    current_ = transfer;
    failing_ = environment().fails(transfer, bytes());
    waits_ = latency(transfer.fetch) + (failing_ ? 1 : 0);
  }

  Signal transfer_type_ = output("htrans");
  Signal size_ = output("hsize");
  Signal ready_ = input("hready");
  std::optional<Transfer> current_;  // in its data phase
  std::optional<Transfer> held_;     // in an address phase that has had to wait
  unsigned waits_ = 0;
  bool failing_ = false;
  bool is_ready_ = true;
};

}  // namespace

std::unique_ptr<Bus> make_ahb_lite(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<AhbLite>(spec, model, environment);
}

}  // namespace rvscout
