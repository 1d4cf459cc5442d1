// Turns what a core shows of its work into calls on the referee.
#pragma once

#include <memory>

#include "sim/referee.hpp"
#include "sim/verilator/model.hpp"

namespace rvscout {

class Tracer {
 public:
  // Whole retirements, as RVFI gives them; or PCs and register writes, each in its own time; or
  // nothing. Throws InputError if the signals do not suit the model.
  static std::unique_ptr<Tracer> make(const TraceSpec& spec, Model& model);

  Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  [[nodiscard]] virtual FieldSet fields() const = 0;
  virtual void reset() {}
  // Call before each rising edge. `now` has the cycle and the count of fetch waits.
  virtual void sample(Retirement& now, Referee& referee) = 0;
};

}  // namespace rvscout
