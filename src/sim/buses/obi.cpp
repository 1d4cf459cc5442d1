// The core holds a request until its grant. Responses come in order, a cycle later at the soonest.
#include "sim/buses/bus.hpp"
#include "sim/buses/response_queue.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

class Obi final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    responses_.clear();
    is_waiting_ = false;
    waits_ = 0;
    grant_.drive(false);
    response_.drive(false);
    stop_answering();
  }

  void drive() override {
    const Bit is_due = responses_.is_due(environment());
    response_.drive(is_due);
    when(is_due, [&] {
      answer(responses_.front().reply);
      responses_.pop();
    }).otherwise([&] { stop_answering(); });
    granting_ = waits_ == 0 && !responses_.full();
    grant_.drive(granting_);
  }

  void sample() override {
    require_known(request_, "request");
    const Bit requested = request_.high();
    when(is_waiting_, [&] { require_held(waiting_, requested); });
    is_waiting_ = requested && !granting_;
    when(requested, [&] {
      const Transfer transfer = request();
      when(granting_, [&] {
        responses_.push({perform(transfer), latency(transfer.fetch), transfer.fetch});
        waits_ = environment().draw_waits(transfer.fetch);
      }).otherwise([&] {
        waiting_ = transfer;
        count_down(waits_);
        environment().wait(transfer.fetch);
      });
    });
  }

 private:
  Signal request_ = output("request");
  Signal grant_ = input("grant");
  Signal response_ = input("response");
  ResponseQueue responses_;
  Transfer waiting_;
  Bit is_waiting_ = false;
  Word waits_ = 0;  // before the next grant
  Bit granting_ = false;
};

}  // namespace

std::unique_ptr<Bus> make_obi(const BusSetup& setup) { return std::make_unique<Obi>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
