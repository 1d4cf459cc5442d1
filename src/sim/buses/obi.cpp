// The core holds a request until its grant. Responses come in order, a cycle later at the soonest.
#include "sim/buses/bus.hpp"
#include "sim/buses/response_queue.hpp"

namespace rvscout {
namespace {

class Obi final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    responses_.clear();
    waiting_.reset();
    waits_ = 0;
    grant_.drive(false);
    response_.drive(false);
    stop_answering();
  }

  void drive() override {
    const Response* due = responses_.due(environment());
    response_.drive(due != nullptr);
    if (due != nullptr) {
      answer(due->reply);
      responses_.pop();
    } else {
      stop_answering();
    }
    granting_ = waits_ == 0 && !responses_.full();
    grant_.drive(granting_);
  }

  void sample() override {
    const bool requested = request_.high();
    if (waiting_) require_held(*waiting_, requested);
    waiting_.reset();
    if (!requested) return;
    const Transfer transfer = request();
    if (granting_) {
      responses_.push({perform(transfer), latency(transfer.fetch), transfer.fetch});
      waits_ = environment().draw_waits(transfer.fetch);
    } else {
      waiting_ = transfer;
      waits_ -= waits_ != 0 ? 1 : 0;
      environment().wait(transfer.fetch);
    }
  }

 private:
  Signal request_ = output("request");
  Signal grant_ = input("grant");
  Signal response_ = input("response");
  ResponseQueue responses_;
  std::optional<Transfer> waiting_;
  unsigned waits_ = 0;  // before the next grant
  bool granting_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_obi(const BusSpec& spec, Model& model, Environment& environment) {
  return std::make_unique<Obi>(spec, model, environment);
}

}  // namespace rvscout
