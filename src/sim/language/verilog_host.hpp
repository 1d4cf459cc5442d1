// What the environment and the buses need from the testbench that runs them, as SystemVerilog. The
// names in its text are those of sv/testbench/rvscout_environment.sv. native_host.hpp describes each member.
#pragma once

#include <fmt/core.h>

#include "sim/external/core_instance.hpp"
#include "sim/language/verilog.hpp"

namespace rvscout {
inline namespace verilog {

class Signal {
 public:
  Signal() = default;
  Signal(std::string text, bool is_input) : text_(std::move(text)), is_input_(is_input) {}

  [[nodiscard]] bool wired() const { return !text_.empty(); }
  [[nodiscard]] Expr get() const { return wired() && !is_input_ ? known(raw(*this)) : raw(*this); }
  [[nodiscard]] Expr high() const { return wired() ? Expr(fmt::format("((|({})) === 1'b1)", text_)) : Expr(0); }
  void set(const Expr& value) const {
    if (wired()) Writer::current().statement(fmt::format("{} = {};", text_, value.text));
  }
  void drive(const Expr& level) const { set(level); }

  friend Expr raw(const Signal& signal) { return signal.wired() ? Expr("(" + signal.text_ + ")") : Expr(0); }

 private:
  std::string text_;
  bool is_input_ = false;
};

class CorePorts {
 public:
  explicit CorePorts(CoreInstance& core) : core_(core) {}

  Signal input(const Wire& wire) {
    Signal signal("rvscout_tb." + core_.add_input(wire), true);
    signal.set(0);
    return signal;
  }
  Signal output(const Wire& wire) { return {core_.read(wire), false}; }
  [[nodiscard]] std::optional<unsigned> width_of(const Wire& wire) const { return core_.known_width(wire); }
  [[nodiscard]] Word bytes_of(const Wire& wire) const {
    if (const std::optional<unsigned> width = width_of(wire)) return *width / 8;
    Word bytes = Expr(fmt::format("$bits(dut.{}) / 8", wire.port));
    Writer::current().statement(fmt::format("require_narrow({}, \"{}\");", bytes.text, wire.port));
    return bytes;
  }

 private:
  CoreInstance& core_;
};

// One of the stimulus's tables, as a list of Row.
template <class Row>
struct StimulusTable {
  const char* count;
  [[nodiscard]] Expr size() const { return Expr(std::string(count)); }
  Row operator[](const Expr& index) const { return Row::at(index.text); }
};

struct CueRow {
  struct Stalls {
    Expr fetch, data, longest;
  };
  Expr is_interrupt, address;
  Stalls stalls;
  Expr line, delay, pulse;

  // A cue's three bytes are its stalls, or its line, delay and pulse.
  static CueRow at(const std::string& index) {
    const Expr values("cue_values[" + index + "]");
    const Stalls bytes{values >> 16, values >> 8 & 0xff, values & 0xff};
    return {Expr("cue_interrupt[" + index + "]"),
            Expr("cue_address[" + index + "]"),
            bytes,
            bytes.fetch,
            bytes.data,
            bytes.longest};
  }
};
inline Expr is_packet(const CueRow& cue) { return cue.is_interrupt == 0; }

struct ErrorRow {
  Expr base, size, access;
  static ErrorRow at(const std::string& index) {
    return {Expr("error_base[" + index + "]"), Expr("error_size[" + index + "]"), Expr("error_access[" + index + "]")};
  }
};

struct StimulusSchedule {
  StimulusTable<CueRow> cues{"cues"};
  StimulusTable<ErrorRow> errors{"errors"};
  Expr acknowledge{std::string("acknowledge")};
  Expr wake_line{std::string("wake_line")};
  Expr wake_after{std::string("wake_after")};
  Expr wakes{std::string("wakes")};
};

class Host {
 public:
  void load(const Expr& cycle) { call("load({});", cycle.text); }
  [[nodiscard]] const StimulusSchedule& schedule() const { return schedule_; }

  Word random() {
    call("draw;");
    return Expr(std::string("drawn"));
  }
  Word random_below(const Expr& bound) {
    call("draw_below({});", bound.text);
    return Expr(std::string("drawn"));
  }

  Expr read(const Expr& address, const Expr& /*bytes*/) { return Expr(fmt::format("read({})", address.text)); }
  void write(const Expr& address, const Expr& /*bytes*/, const Expr& data, const Expr& mask) {
    call("memory.write({}, {}, {});", address.text, data.text, mask.text);
  }

  // The trace takes the cycle from the environment itself.
  void report_fetch(const Expr& /*address*/) {}
  void report_write(const Expr& /*cycle*/, const Expr& address, const Lane& lane) {
    call("trace.bus_write({}, {}, {});", address.text, lane.data.text, lane.strobe.text);
  }
  void report_lines(const Expr& /*cycle*/, const Expr& lines) { call("trace.interrupt_lines({});", lines.text); }
  template <class... Values>
  void report_broken(const Expr& /*cycle*/, const std::string& rule, const Values&... /*detail*/) {
    call(R"(trace.fault("protocol", "{}");)", rule);
  }
  void report_unknown(const Expr& /*cycle*/, const std::string& what) {
    call(R"(trace.fault("unknown", "{}");)", what);
  }

 private:
  template <class... Values>
  static void call(fmt::format_string<Values...> form, Values&&... values) {
    Writer::current().statement(fmt::format(form, std::forward<Values>(values)...));
  }

  StimulusSchedule schedule_;
};

}  // namespace verilog
}  // namespace rvscout
