// AHB-Lite: the address phase of one transfer overlaps the data phase of the one before.
#include "sim/buses/bus.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {
namespace {

class AhbLite final : public Bus {
 public:
  using Bus::Bus;

  void reset() override {
    has_current_ = is_held_ = false;
    ready_.drive(true);
    stop_answering();
  }

  void drive() override {
    stop_answering();
    is_ready_ = !has_current_ || waits_ == 0;
    when(!is_ready_, [&] {
      waits_ -= 1;
      environment().wait(current_.fetch);
    });
    // An error takes two cycles, of which the first is a wait state.
    when(has_current_ && failing_ && waits_ == 0, [&] { answer({Lanes(width().lanes), true}); });
    when(has_current_ && is_ready_ && !current_.write, [&] { answer(perform(current_)); });
    ready_.drive(is_ready_);
  }

  void sample() override {
    constexpr u64 kNonSequential = 2;
    require_known(transfer_type_, "htrans");
    const Bit active = transfer_type_.get() >= kNonSequential;
    // After the first cycle of an error, the next transfer may be cancelled.
    when(is_held_ && !(has_current_ && failing_ && is_ready_),
         [&] { require_held(held_, active, [&] { return address_phase(); }); });
    is_held_ = active && !is_ready_;
    when(is_held_, [&] { held_ = address_phase(); });
    when(is_ready_, [&] {
      when(has_current_ && current_.write, [&] {
        fill_data(current_.lanes);
        perform(current_);
      });
      has_current_ = active;
      when(active, [&] { begin(); });
    });
  }

 private:
  [[nodiscard]] Word size() const { return u64{1} << size_.get() % 8; }

  // The data of a write comes later, and its size gives its strobes.
  Transfer address_phase() {
    Transfer transfer = request();
    require_known(size_, "hsize");
    const Word first = transfer.address % width().bytes;
    const Word bytes = size();
    const Word ones = pick(bytes < 8, (u64{1} << bytes % 8) - 1, 0xff);
    for (unsigned lane = 0; lane < width().lanes; ++lane) {
      const Word offset = first - 8 * lane;
      const Word strobe = pick(offset < 8, ones << offset % 8 & 0xff, pick(8 * lane - first < bytes, 0xff, 0));
      transfer.lanes[lane].strobe = pick(transfer.write, strobe, 0);
    }
    return transfer;
  }

  void begin() {
    current_ = address_phase();
    when(size() > width().bytes || current_.address % size() != 0, [&] {
      environment().report_broken("AHB-Lite: a transfer is misaligned or too wide", "HADDR is {:#x} and HSIZE is {}.\n",
                                  current_.address, size_.get());
    });
    failing_ = environment().fails(current_, width());
    waits_ = latency(current_.fetch) + pick(failing_, 1, 0);
  }

  Signal transfer_type_ = output("htrans");
  Signal size_ = output("hsize");
  Signal ready_ = input("hready");
  Transfer current_;  // in its data phase
  Bit has_current_ = false;
  Transfer held_;  // in an address phase that has had to wait
  Bit is_held_ = false;
  Word waits_ = 0;
  Bit failing_ = false;
  Bit is_ready_ = true;
};

}  // namespace

std::unique_ptr<Bus> make_ahb_lite(const BusSetup& setup) { return std::make_unique<AhbLite>(setup); }

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
