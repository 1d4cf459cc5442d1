// The core holds a request until `ready`, which comes together with the read data.
#include "sim/buses/bus.hpp"

namespace rvscout {
namespace {

class ValidReady final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    pending_ = answered_ = false;
    ready_.drive(false);
    stop_answering();
  }

  void drive() override {
    if (answered_) reset();
    if (!pending_ && !begin()) return;
    answered_ = waits_-- == 0;
    if (!answered_) return environment().wait(transfer_.fetch || transfer_.may_fetch);
    answer(perform(transfer_));
    ready_.drive(true);
  }

  void sample() override {
    if (pending_) require_held(transfer_, valid_.high());
  }

 private:
  bool begin() {
    pending_ = valid_.high();
    if (!pending_) return false;
    transfer_ = request();
    waits_ = latency(transfer_.fetch);
    return true;
  }

  Signal valid_ = output("valid");
  Signal ready_ = input("ready");
  Transfer transfer_;
  unsigned waits_ = 0;
  bool pending_ = false;
  bool answered_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_valid_ready(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<ValidReady>(spec, model, environment);
}

}  // namespace rvscout
