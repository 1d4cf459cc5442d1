// A synchronous RAM: it never waits, and its output is the word that was last read.
#include "sim/buses/bus.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

class Ram final : public Bus {
 public:
  using Bus::Bus;

  void reset() override { reply_ = {Lanes(width().lanes)}; }
  void drive() override { answer(reply_); }

  void sample() override {
    require_known(enable_, "enable");
    when(!enable_.wired() || enable_.high(), [&] {
      const Transfer transfer = request();
      const Reply reply = perform(transfer);
      when(!transfer.write, [&] { reply_.lanes = reply.lanes; });
      reply_.error = reply.error;
    });
  }

 private:
  Signal enable_ = output("enable");
  Reply reply_;
};

}  // namespace

std::unique_ptr<Bus> make_ram(const BusSetup& setup) { return std::make_unique<Ram>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
