#include "report/facts.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace rvscout {
namespace {

// The bins that a ban closes off, where their names do not have its own.
constexpr auto kBinWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"illegal", "illegal_instruction"},
    {"misaligned", "fetch_misaligned load_misaligned store_misaligned offset=1 offset=2 offset=3"},
    {"guarded", "load_fault store_fault"},
    {"guarded_fetch", "fetch_fault"},
    {"compressed", "16-bit"},
    {"interrupt", "halt wfi"},
    {"ecall", "user machine_ecall"},
    {"wait", "wfi"},
});

// Those that a module is commonly named for.
constexpr auto kModuleWords = std::to_array<std::string_view>({"mul", "div", "pmp", "compressed"});

void add_ban(Facts& facts, const std::string& name, const InstructionSet& set) {
  const Reason reason{"Ban on " + name, fmt::format("The target bans {} from generated programs", name)};
  facts.words.emplace(name, reason);
  for (const auto& [ban, words] : kBinWords) {
    for (const std::string_view word : split(ban == name ? words : "", " ")) facts.words.emplace(word, reason);
  }
  for (const Op& op : set.ops()) {
    if (kClassNames.at(index_of(op.cls)) == name || (op.compressed() && name == "compressed")) {
      facts.words.emplace(op.name, reason);
    }
  }
  if (std::ranges::count(kModuleWords, name) != 0) facts.modules.emplace(name, reason);
}

}  // namespace

std::vector<std::string> banned_names(const Target& target) {
  const Constraints& constraints = target.constraints;
  std::vector<std::string> names;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (constraints.weights.at(kind) == 0) names.emplace_back(kind_name(kind));
  }
  for (std::size_t knob = 0; knob < kKnobCount; ++knob) {
    if (constraints.banned_knobs.has(static_cast<Knob>(knob))) names.emplace_back(kKnobs.at(knob).name);
  }
  names.insert(names.end(), constraints.banned_ops.begin(), constraints.banned_ops.end());
  return names;
}

Facts facts_of(const Results& results, bool generated) {
  const Target& target = results.target;
  Facts facts;
  facts.design = results.simulator.design.get();
  for (const std::string& port : results.simulator.idle_inputs) facts.add_idle_input(port);
  for (const auto& [wire, value] : target.ports.ties) {
    facts.inputs[wire.port] = {"Input " + wire.port, fmt::format("The target ties {} to {:#x}", wire.port, value)};
    if (value == 0 && wire.width == 0 && !wire.inverted) facts.zero_inputs.insert(wire.port);
  }
  for (const std::string& parameter : target.rtl.parameters) {
    const std::size_t equals = parameter.find('=');
    facts.parameters[parameter.substr(0, equals)] = parameter.substr(equals + 1);
  }
  if (target.ports.trace.absent()) {
    for (const char* cross : {"interrupt", "halt"}) {
      facts.words[cross] = {"No trace", "With no trace, interrupts and halts cannot be seen"};
    }
  }
  if (generated) {
    for (const std::string& name : banned_names(target)) add_ban(facts, name, target.profile.set());
    for (const Point& point : results.tally.points()) {
      if (!point.needs_directed_program) continue;
      facts.bins[point.name] = {"Not generated",
                                "The generator does not make this on such a core. A directed program can"};
    }
  }
  return facts;
}

}  // namespace rvscout
