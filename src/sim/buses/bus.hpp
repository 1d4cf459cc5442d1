// The memory's side of one of the core's buses. Each protocol is written once, in the language of
// sim/language/language.hpp.
#pragma once

#include <memory>

#include "sim/environment/environment.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {

// All that a bus is made from. Each part must outlive it.
struct BusSetup {
  const BusSpec& spec;
  CorePorts& ports;
  Environment& environment;
};

// Of a bus's data. Throws InputError if the wiring does not suit the core.
unsigned count_lanes(const BusSpec& spec, const CorePorts& ports);

// A bus fails a whole word at a time, which the model must know. Throws InputError if it does not.
void require_error_granule(const Profile& profile, const BusSpec& spec, const CorePorts& ports);

class Bus {
 public:
  // Throws InputError if the wiring does not suit the core.
  static std::unique_ptr<Bus> make(const BusSetup& setup);

  explicit Bus(const BusSetup& setup);
  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;
  virtual ~Bus() = default;

  // Forgets every transfer, and drives the idle levels.
  virtual void reset() = 0;
  // After a rising edge: sets the core's inputs for the cycle.
  virtual void drive() = 0;
  // Before the next rising edge: reads the core's outputs.
  virtual void sample() = 0;

 protected:
  // By the protocol's name for the signal. Inputs and outputs are the core's.
  Signal input(std::string_view name);
  Signal output(std::string_view name);

  // X or Z in the value is a finding. `name` is the signal's.
  void require_known(const Word& value, std::string_view name) {
    when(is_unknown(value), [&] { environment().report_unknown(fmt::format("{}: {}", this->name(), name)); });
  }
  void require_known(const Signal& signal, std::string_view name) {
    if (signal.wired()) require_known(raw(signal), name);
  }

  // The request on the signals that most protocols share. Call it only while there is one. The address
  // of a load may be unknown, and its data is then unknown too.
  Transfer request();
  // The write data, with zeros in the bytes that have no strobe.
  [[nodiscard]] Lanes strobed_data();
  void fill_data(Lanes& lanes) const {
    for (unsigned i = 0; i < width_.lanes; ++i) lanes[i].data = raw(data_[i].write) & bytes_selected(lanes[i].strobe);
  }
  [[nodiscard]] Bit is_fetch() {
    require_known(fetch_, "fetch");
    return spec_.carries == Carries::fetch || fetch_.high();
  }
  // Whether it does not tell fetches from loads.
  [[nodiscard]] bool may_fetch() const { return spec_.carries == Carries::both && !fetch_.wired(); }

  [[nodiscard]] Bit same_lanes(const Lanes& a, const Lanes& b) const {
    Bit same = true;
    for (unsigned i = 0; i < width_.lanes; ++i) same = same && a[i].data == b[i].data && a[i].strobe == b[i].strobe;
    return same;
  }
  // Reports a request that was withdrawn or changed while it waited. `read` gives the one that is there now.
  template <class Read>
  void require_held(const Transfer& before, const Bit& is_still_there, Read&& read) {
    when(is_still_there, [&] {
      const Transfer now = read();
      const Bit same = now.address == before.address && now.write == before.write && now.fetch == before.fetch &&
                       same_lanes(now.lanes, before.lanes);
      when(!same, [&] { report_change(before, now); });
    }).otherwise([&] { report_withdrawal(before); });
  }
  void require_held(const Transfer& before, const Bit& is_still_there) {
    require_held(before, is_still_there, [&] { return request(); });
  }

  Reply perform(const Transfer& transfer) { return environment_.perform(transfer, width_); }
  // The wait states before an answer.
  Word latency(const Bit& fetch) { return spec_.least_waits + environment_.draw_waits(fetch); }
  void answer(const Reply& reply) const {
    for (unsigned i = 0; i < width_.lanes; ++i) data_[i].read.set(reply.lanes[i].data);
    error_.drive(reply.error);
  }
  void stop_answering() const { error_.drive(false); }

  [[nodiscard]] const BusWidth& width() const { return width_; }
  [[nodiscard]] Environment& environment() const { return environment_; }

 private:
  struct LaneSignals {
    Signal read;
    Signal write;
    Signal strobe;
  };

  [[nodiscard]] std::string_view name() const;
  void report_change(const Transfer& before, const Transfer& now);
  void report_withdrawal(const Transfer& before);

  const BusSpec& spec_;
  CorePorts& ports_;
  Environment& environment_;
  BusWidth width_;
  std::array<LaneSignals, Lanes::kMost> data_;
  Signal address_ = output("address");
  Signal write_ = output("write");
  Signal fetch_ = output("fetch");
  Signal error_ = input("error");
};

inline Lanes Bus::strobed_data() {
  Lanes lanes(width_.lanes);
  for (unsigned i = 0; i < width_.lanes; ++i) {
    require_known(data_[i].strobe, "strobe");
    lanes[i].strobe = data_[i].strobe.get();
  }
  fill_data(lanes);
  return lanes;
}

inline Transfer Bus::request() {
  Transfer transfer{.address = spec_.word_address ? Word(address_.get() * width_.bytes) : Word(address_.get()),
                    .write = write_.high(),
                    .lanes = Lanes(width_.lanes)};
  require_known(write_, "write");
  // With no signal for the direction, a strobe makes a write.
  for (unsigned i = 0; i < width_.lanes && !write_.wired(); ++i) {
    require_known(data_[i].strobe, "strobe");
    transfer.write = transfer.write || data_[i].strobe.high();
  }
  when(transfer.write, [&] { transfer.lanes = strobed_data(); }).otherwise([&] {
    transfer.fetch = is_fetch();
    transfer.may_fetch = may_fetch();
  });
  const Word word_address = spec_.word_address ? Word(raw(address_)) : aligned(raw(address_), width_.bytes);
  transfer.address_is_unknown = is_unknown(word_address);
  when(transfer.write || transfer.fetch, [&] { require_known(word_address, "address"); });
  return transfer;
}

// The address after a beat of `size` bytes, in a burst that wraps every `wrap` bytes unless that is 0.
inline Word next_beat(const Word& address, const Word& size, const Word& wrap) {
  return (address & ~(wrap - 1)) | ((aligned(address, size) + size) & (wrap - 1));
}

// One less, but not below zero.
inline void count_down(Word& count) { count -= pick(count != 0, 1, 0); }

std::unique_ptr<Bus> make_valid_ready(const BusSetup& setup);
std::unique_ptr<Bus> make_obi(const BusSetup& setup);
std::unique_ptr<Bus> make_wishbone(const BusSetup& setup);
std::unique_ptr<Bus> make_axi(const BusSetup& setup);
std::unique_ptr<Bus> make_ahb_lite(const BusSetup& setup);
std::unique_ptr<Bus> make_ram(const BusSetup& setup);

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
