#include "sim/tracer.hpp"

#include <deque>

#include "base/error.hpp"
#include "isa/assembly.hpp"

namespace rvscout {
namespace {

Signal connect(const TraceSpec& spec, Model& model, std::string_view name, bool required) {
  const Wire by_prefix{spec.rvfi_prefix + std::string(name), 0, 0, false, spec.place};
  if (const auto named = spec.wires.find(name); named != spec.wires.end()) {
    return model.connect(named->second, Model::Direction::output);
  }
  if (!spec.rvfi_prefix.empty() && model.has_port(by_prefix.port))
    return model.connect(by_prefix, Model::Direction::output);
  if (!required) return {};
  if (spec.rvfi_prefix.empty()) throw InputError("{}: `trace.{}` is missing", spec.place, name);
  throw InputError("{}: the core has no port `{}`. Does its RVFI need a macro in `rtl.defines`?", spec.place,
                   by_prefix.port);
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

  void sample(Retirement& now, Checker& /*checker*/, Sink& sink) override {
    if (!valid_.high()) return;
#pragma GCC unroll 32
    for (std::size_t field = 0; field < kFieldCount; ++field) now.values[field] = signals_[field].get();
    sink.retire(now);
  }

 private:
  Signal valid_;
  std::array<Signal, kFieldCount> signals_;
  FieldSet fields_;
};

// A PC is held back until its register write must have come. Writes to one register come in
// order, but those to different registers need not. Instructions that trap may go unreported.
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

  [[nodiscard]] FieldSet fields() const override { return {Field::pc_rdata, Field::rd_addr, Field::rd_wdata}; }

  void reset() override {
    waiting_.clear();
    writes_.clear();
    interrupted_ = false;
  }

  void sample(Retirement& now, Checker& checker, Sink& sink) override {
    for (const auto& [valid, address, data] : ports_) {
      if (valid.high() && address.get() != 0) writes_.push_back({address.get() % 32, data.get(), count_});
    }
    if (valid_.high()) {
      now[Field::pc_rdata] = pc_.get();
      now[Field::intr] = std::exchange(interrupted_, false) ? 1 : 0;
      waiting_.push_back(now);
      ++count_;
      while (waiting_.size() > kLag && !awaits_write(checker)) release(checker, sink);
    }
    interrupted_ |= interrupt_.high();
  }

 private:
  struct RegisterWrite {
    u64 reg = 0;
    u64 value = 0;
    u64 count = 0;  // of the PCs that came before it
  };
  // In instructions, between a PC and its write, either way.
  static constexpr std::size_t kLag = 4;
  // A slow load may be passed by many instructions that write nothing.
  static constexpr std::size_t kLongestLag = 48;

  [[nodiscard]] bool awaits_write(Checker& checker) const {
    const Instruction oldest = checker.instruction_at(waiting_.front()[Field::pc_rdata]);
    return oldest.rd != 0 && oldest.op->bytes != 0 && waiting_.size() <= kLongestLag &&
           std::ranges::count(writes_, oldest.rd, &RegisterWrite::reg) == 0;
  }

  void release(Checker& checker, Sink& sink) {
    Retirement oldest = waiting_.front();
    waiting_.pop_front();
    const u64 pc = oldest[Field::pc_rdata];
    const Hart& hart = checker.hart();
    const bool at_handler = pc == hart.csrs().handler_address(0, false) && oldest[Field::intr] == 0;
    if (pc != hart.pc() && at_handler && !hart.halt_due()) {
      sink.advance();
      checker.require_trap();
    }

    const u64 rd = checker.instruction_at(pc).rd;
    const auto write = std::ranges::find(writes_, rd, &RegisterWrite::reg);
    oldest[Field::rd_addr] = write != writes_.end() ? rd : 0;
    oldest[Field::rd_wdata] = write != writes_.end() ? write->value : 0;
    sink.retire(oldest);
    if (write != writes_.end() && checker.step().rd != 0) writes_.erase(write);
    if (!writes_.empty() && writes_.front().count + kLag + waiting_.size() < count_ && !checker.ended()) {
      checker.fail(
          Failure::Kind::mismatch, "register write with no instruction",
          fmt::format("The core wrote {:#x} to {}.\n", writes_.front().value, register_name(writes_.front().reg)),
          oldest.cycle);
    }
  }

  Signal valid_;
  Signal pc_;
  Signal interrupt_;
  std::vector<std::array<Signal, 3>> ports_;
  std::deque<Retirement> waiting_;
  std::deque<RegisterWrite> writes_;
  u64 count_ = 0;
  bool interrupted_ = false;
};

// The model runs just far enough to make each store that the bus has seen.
class BusTracer final : public Tracer {
 public:
  [[nodiscard]] FieldSet fields() const override { return {}; }

  void sample(Retirement& now, Checker& checker, Sink& sink) override {
    while (checker.owes_store() && !checker.ended() && !checker.failure() && !checker.owes_bus_write()) sink.advance();
    if (checker.owes_store()) checker.time_out(0, now.cycle);
  }
};

}  // namespace

std::unique_ptr<Tracer> Tracer::make(const TraceSpec& spec, Model& model) {
  if (!spec.writes.empty()) return std::make_unique<SignalTracer>(spec, model);
  if (spec.absent()) return std::make_unique<BusTracer>();
  return std::make_unique<RetirementTracer>(spec, model);
}

}  // namespace rvscout
