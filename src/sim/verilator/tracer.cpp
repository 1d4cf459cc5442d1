#include "sim/verilator/tracer.hpp"

#include "sim/trace_wires.hpp"

namespace rvscout {
namespace {

Signal connect(const TraceSpec& spec, Model& model, std::string_view name, bool required) {
  const std::optional<Wire> wire = find_trace_wire(spec, model, name, required);
  return wire ? model.connect(*wire, Model::Direction::output) : Signal();
}

class RetirementTracer final : public Tracer {
 public:
  RetirementTracer(const TraceSpec& spec, Model& model) : valid_(connect(spec, model, "valid", true)) {
    constexpr FieldSet kRequired{Field::pc_rdata, Field::rd_addr, Field::rd_wdata};
    for (std::size_t i = 0; i < kFieldCount; ++i) {
      const auto field = static_cast<Field>(i);
      signals_.at(i) = connect(spec, model, kFieldNames.at(i), kRequired.has(field));
      if (signals_.at(i).wired()) fields_.add(field);
    }
  }

  [[nodiscard]] FieldSet fields() const override { return fields_; }

  void sample(Moment now, Judge& judge) override {
    if (!valid_.high()) return;
    Rvfi rvfi{now};
#pragma GCC unroll 32
    for (std::size_t field = 0; field < kFieldCount; ++field) rvfi.values[field] = signals_[field].get();
    retirement_.set(rvfi, fields_);
    judge.take(retirement_);
  }

 private:
  Signal valid_;
  std::array<Signal, kFieldCount> signals_;
  FieldSet fields_;
  Retirement retirement_;
};

class SignalTracer final : public Tracer {
 public:
  SignalTracer(const TraceSpec& spec, Model& model)
      : valid_(connect(spec, model, "valid", true)),
        pc_(connect(spec, model, "pc_rdata", true)),
        interrupt_(connect(spec, model, "intr", false)) {
    for (const auto& wires : spec.writes) {
      auto& port = ports_.emplace_back();
      std::ranges::transform(wires, port.begin(),
                             [&](const Wire& wire) { return model.connect(wire, Model::Direction::output); });
    }
  }

  [[nodiscard]] FieldSet fields() const override { return Visibility::kSignalFields; }

  void sample(Moment now, Judge& judge) override {
    for (const auto& [valid, address, data] : ports_) {
      if (valid.high()) judge.take(event::RegisterWritten{address.get(), data.get()});
    }
    if (valid_.high()) judge.take(event::Executed{now, pc_.get()});
    if (interrupt_.high()) judge.take(event::Interrupted{});
  }

 private:
  Signal valid_;
  Signal pc_;
  Signal interrupt_;
  std::vector<std::array<Signal, 3>> ports_;
};

class BusTracer final : public Tracer {
 public:
  [[nodiscard]] FieldSet fields() const override { return {}; }

  void sample(Moment /*now*/, Judge& /*judge*/) override {}
};

}  // namespace

std::unique_ptr<Tracer> Tracer::make(const TraceSpec& spec, Model& model) {
  if (!spec.writes.empty()) return std::make_unique<SignalTracer>(spec, model);
  if (spec.absent()) return std::make_unique<BusTracer>();
  return std::make_unique<RetirementTracer>(spec, model);
}

}  // namespace rvscout
