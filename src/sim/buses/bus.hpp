// The memory's side of one of the core's buses.
#pragma once

#include <memory>

#include "sim/environment/environment.hpp"
#include "sim/verilator/model.hpp"

namespace rvscout {

class Bus {
 public:
  // Throws InputError if the wiring does not suit the model.
  static std::unique_ptr<Bus> make(const BusSpec& spec, Model& model, Environment& environment);

  Bus(const BusSpec& spec, Model& model, Environment& environment);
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
  Signal input(std::string_view name) { return connect(name, Model::Direction::input); }
  Signal output(std::string_view name) { return connect(name, Model::Direction::output); }

  // The request on the signals that most protocols share.
  [[nodiscard]] Transfer request() const {
    Transfer transfer{address_.get() * address_unit_};
    const auto strobe = static_cast<u8>(strobe_.get());
    transfer.write = write_.wired() ? write_.high() : strobe != 0 && address_.wired();
    if (transfer.write) {
      transfer.strobe = strobe;
      transfer.data = write_data() & byte_mask(strobe);
    } else {
      transfer.fetch = fetches_only() || fetch_.high();
      transfer.may_fetch = spec_.carries == Carries::both && !fetch_.wired();
    }
    return transfer;
  }
  Reply perform(const Transfer& transfer) { return environment_.perform(transfer, bytes_); }
  void answer(const Reply& reply) const {
    read_data_.set(reply.data);
    error_.drive(reply.error);
  }
  void stop_answering() const { error_.drive(false); }

  // Reports a request that was withdrawn or changed while it waited.
  void require_held(const Transfer& before, bool still_valid) {
    if (!still_valid || request() != before) [[unlikely]]
      report_change(before, still_valid ? std::optional(request()) : std::nullopt);
  }
  void report_change(const Transfer& before, const std::optional<Transfer>& now);

  // The wait states before an answer.
  unsigned latency(bool fetch) { return spec_.least_waits + environment_.draw_waits(fetch); }
  [[nodiscard]] unsigned bytes() const { return bytes_; }
  [[nodiscard]] u64 write_data() const { return write_data_.get(); }
  [[nodiscard]] u8 strobe() const { return strobe_.get(); }
  [[nodiscard]] bool fetches_only() const { return spec_.carries == Carries::fetch; }
  [[nodiscard]] Environment& environment() const { return environment_; }

 private:
  Signal connect(std::string_view name, Model::Direction direction);

  const BusSpec& spec_;
  Model& model_;
  Environment& environment_;
  Signal address_ = output("address");
  Signal write_ = output("write");
  Signal write_data_ = output("write_data");
  Signal strobe_ = output("strobe");
  Signal fetch_ = output("fetch");
  Signal read_data_ = input("read_data");
  Signal error_ = input("error");
  unsigned bytes_ = read_data_.width() / 8;
  unsigned address_unit_ = spec_.word_address ? bytes_ : 1;
};

// The address after a beat of `size` bytes, in a burst that wraps every `wrap` bytes unless that is 0.
constexpr u64 next_beat(u64 address, u64 size, u64 wrap) {
  return (address & ~(wrap - 1)) | ((align_down(address, size) + size) & (wrap - 1));
}

std::unique_ptr<Bus> make_valid_ready(const BusSpec& spec, Model& model, Environment& environment);
std::unique_ptr<Bus> make_obi(const BusSpec& spec, Model& model, Environment& environment);
std::unique_ptr<Bus> make_wishbone(const BusSpec& spec, Model& model, Environment& environment);
std::unique_ptr<Bus> make_axi(const BusSpec& spec, Model& model, Environment& environment);
std::unique_ptr<Bus> make_ahb_lite(const BusSpec& spec, Model& model, Environment& environment);
std::unique_ptr<Bus> make_ram(const BusSpec& spec, Model& model, Environment& environment);

}  // namespace rvscout
