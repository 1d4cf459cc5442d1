// The core holds a request until `ready`, which comes together with the read data.
#include "sim/buses/bus.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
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
    when(answered_, [&] { reset(); });
    when(!pending_ && valid_.high(), [&] {
      pending_ = true;
      transfer_ = request();
      waits_ = latency(transfer_.fetch);
    });
    answered_ = pending_ && waits_ == 0;
    when(answered_, [&] {
      answer(perform(transfer_));
      ready_.drive(true);
    });
    when(pending_ && !answered_, [&] {
      waits_ -= 1;
      environment().wait(transfer_.fetch || transfer_.may_fetch);
    });
  }

  void sample() override {
    require_known(valid_, "valid");
    when(pending_, [&] { require_held(transfer_, valid_.high()); });
  }

 private:
  Signal valid_ = output("valid");
  Signal ready_ = input("ready");
  Transfer transfer_;
  Word waits_ = 0;
  Bit pending_ = false;
  Bit answered_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_valid_ready(const BusSetup& setup) { return std::make_unique<ValidReady>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
