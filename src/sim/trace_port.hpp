// The signals through which a core reports its retirements.
#pragma once

#include "check/retirement.hpp"
#include "sim/model.hpp"

namespace rvscout {

class TracePort {
 public:
  // Throws InputError unless there is at least a valid signal, a PC and a register write.
  TracePort(const TraceSpec& spec, Model& model);

  [[nodiscard]] FieldSet fields() const { return fields_; }
  [[nodiscard]] bool valid() const { return valid_.high(); }
  void read(Retirement& retirement) const {
#pragma GCC unroll 32
    for (std::size_t field = 0; field < kFieldCount; ++field) retirement.values[field] = signals_[field].get();
  }

 private:
  Signal valid_;
  std::array<Signal, kFieldCount> signals_;
  FieldSet fields_;
};

}  // namespace rvscout
