// A synchronous RAM: it never waits, and its output is the word that was last read.
#include "sim/buses/bus.hpp"

namespace rvscout {
namespace {

class Ram final : public Bus {
 public:
  using Bus::Bus;

  void reset() override { reply_ = {}; }
  void drive() override { answer(reply_); }

  void sample() override {
    if (enable_.wired() && !enable_.high()) return;
    const Transfer transfer = request();
    const Reply reply = perform(transfer);
    reply_ = {transfer.write ? reply_.data : reply.data, reply.error};
  }

 private:
  Signal enable_ = output("enable");
  Reply reply_;
};

}  // namespace

std::unique_ptr<Bus> make_ram(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<Ram>(spec, model, environment);
}

}  // namespace rvscout
