// Turns what a core shows of its work into events for the judge.
#pragma once

#include <memory>

#include "check/judge/judge.hpp"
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
  // Call before each rising edge.
  virtual void sample(Moment now, Judge& judge) = 0;
};

}  // namespace rvscout
