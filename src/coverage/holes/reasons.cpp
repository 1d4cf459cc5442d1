#include "coverage/holes/reasons.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "coverage/holes/fixed_nets.hpp"

namespace rvscout {
namespace {

using Reasons = std::vector<std::optional<Reason>>;

// Without the members and indices that follow it in a toggle's label.
std::string_view signal_of(const Site& site) { return site.label.substr(0, site.label.find_first_of(".[")); }

// The names in a line of source, up to its comment.
std::vector<std::string_view> names_in(std::string_view line) {
  return split(line.substr(0, line.find("//")), " \t\r()[]{}!~&|^=<>+-*/%?:;,");
}

class Explainer {
 public:
  Explainer(const Inventory& inventory, const Facts& facts, const Design& design)
      : inventory_(inventory),
        facts_(facts),
        design_(design),
        moved_(design.instances.size()),
        reasons_(inventory.sites.size()) {
    for (u32 site = 0; site < inventory.sites.size(); ++site) add(site);
  }

  Reasons explain() && {
    const FixedNets fixed(design_, facts_, moved_);
    for (const auto& [site, instance, net] : toggles_) {
      if (const FixedNets::Fixed* found = fixed.of_net(instance, net)) reasons_[site] = found->reason;
    }
    for (const auto& [instance, logic] : logic_) {
      blame_removed_code(instance, logic, fixed);
      blame_conditions(instance, logic, fixed);
    }
    return std::move(reasons_);
  }

 private:
  enum class Arm : u8 { then, otherwise, neither };
  struct Toggle {
    u32 site;
    u32 instance;
    u32 net;
  };
  using Logic = std::multimap<u32, u32>;  // sites by line

  [[nodiscard]] const Design::Module& module_of(u32 instance) const {
    return design_.modules[design_.instances[instance].module];
  }

  void add(u32 site) {
    const ShownPoint& point = inventory_.first(inventory_.sites[site]);
    const std::optional<u32> instance = point.is_functional() ? std::nullopt : design_.instance_at(point.group);
    if (!instance) return;
    const Design::Module& module = module_of(*instance);
    if (!point.is_toggle()) {
      // An outside simulator may reach the same file by another path.
      const fs::path file = design_.files[module.place.file];
      if (fs::path(point.file).filename() == file.filename()) logic_[*instance].emplace(point.line, site);
      return;
    }
    const std::string path = fmt::format("{}.{}", point.group, signal_of(inventory_.sites[site]));
    if (const std::optional<u32> net = module.find_net(path.substr(design_.instances[*instance].path.size() + 1))) {
      toggles_.push_back({site, *instance, *net});
      if (was_hit(site)) moved_[*instance].insert(*net);
    }
  }

  [[nodiscard]] bool was_hit(u32 site) const {
    return std::ranges::any_of(inventory_.sites[site].points,
                               [&](u32 point) { return inventory_.points[point].covered; });
  }

  [[nodiscard]] bool was_hit(const Logic& logic, u32 line, Arm arm) const {
    const auto [first, last] = logic.equal_range(line);
    return std::any_of(first, last,
                       [&](const auto& each) { return arm_of(each.second) == arm && was_hit(each.second); });
  }

  [[nodiscard]] Arm arm_of(u32 site) const {
    const std::string_view label = inventory_.sites[site].label;
    if (label.starts_with("if ") || label.starts_with("elsif ")) return Arm::then;
    return label.starts_with("else ") ? Arm::otherwise : Arm::neither;
  }

  // Empty if the source is not known.
  [[nodiscard]] std::string_view source_line(u32 site) const {
    const ShownPoint& point = inventory_.first(inventory_.sites[site]);
    const auto source = inventory_.sources.find(point.file);
    std::string_view text = source == inventory_.sources.end() ? std::string_view() : source->second;
    for (u32 line = 1; line < point.line; ++line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return text.substr(0, text.find('\n'));
  }

  [[nodiscard]] Reason parameter_reason(std::string_view name) const {
    const auto set = facts_.parameters.find(name);
    return {fmt::format("Parameter {}", name),
            fmt::format("Turned off by the parameter {}{}", name,
                        set == facts_.parameters.end() ? "" : ", which the target sets to " + set->second)};
  }

  // Elaboration leaves nothing of a constant condition, so the cause is named from the line of its `if`.
  // It is the first parameter or fixed net there that is zero, or else the first of any value.
  [[nodiscard]] std::optional<FixedNets::Fixed> cause_of(u32 instance, u32 site, const FixedNets& fixed) const {
    const Design::Module& module = module_of(instance);
    std::optional<FixedNets::Fixed> first;
    for (const std::string_view name : names_in(source_line(site))) {
      std::optional<FixedNets::Fixed> cause;
      const auto parameter = std::ranges::find(module.parameters, name, &Design::Parameter::name);
      if (parameter != module.parameters.end()) {
        cause = {parameter_reason(name), is_zero_literal(parameter->value)};
      } else if (const std::optional<u32> net = module.find_net(name)) {
        cause = fixed.of(instance, {"net", "", *net});
      }
      if (cause && cause->is_zero) return cause;
      if (!first) first = cause;
    }
    return first;
  }

  // An `if` that the design lacks has a constant condition. If a counter is left on its line, one arm
  // still runs. The code that follows it and has no counter lay within the other arm.
  void blame_removed_code(u32 instance, const Logic& logic, const FixedNets& fixed) {
    const Design::Module& module = module_of(instance);
    std::set<u32> branch_lines;
    for (const Design::Branch& branch : module.branches) branch_lines.insert(branch.place.line);
    std::optional<Reason> last;
    u32 last_line = 0;
    for (const auto& [line, site] : logic) {
      // Other kinds of point, such as an expression's, lie on lines that never have a counter.
      const std::string_view kind = inventory_.first(inventory_.sites[site]).kind;
      if (was_hit(site) || branch_lines.contains(line) || (kind != "line" && kind != "branch")) continue;
      const bool is_gone = !module.counted_lines.contains(line);
      const Arm arm = arm_of(site);
      const auto before = module.counted_lines.lower_bound(line);
      const bool follows = last && (before == module.counted_lines.begin() || *std::prev(before) <= last_line);
      const auto cause = arm == Arm::neither ? std::nullopt : cause_of(instance, site, fixed);
      const bool other_ran = was_hit(logic, line, arm == Arm::then ? Arm::otherwise : Arm::then);
      if (is_gone && follows && !(cause && cause->is_zero)) {
        reasons_[site] = last;
      } else if (cause && (is_gone || other_ran || (arm == Arm::then && cause->is_zero))) {
        reasons_[site] = cause->reason;
        if (!is_gone || !follows) {
          last = cause->reason;
          last_line = line;
        }
      }
    }
  }

  // A fixed condition is blamed for an arm if it is zero, or if it was seen to choose the other arm.
  void blame_conditions(u32 instance, const Logic& logic, const FixedNets& fixed) {
    for (const Design::Branch& branch : module_of(instance).branches) {
      const std::optional<FixedNets::Fixed> condition = fixed.of(instance, branch.condition);
      if (!condition) continue;
      const u32 line = branch.place.line;
      const auto ran = [&](Arm arm, const std::set<u32>& lines) {
        return was_hit(logic, line, arm) || std::ranges::any_of(lines, [&](u32 each) {
                 return was_hit(logic, each, Arm::then) || was_hit(logic, each, Arm::otherwise) ||
                        was_hit(logic, each, Arm::neither);
               });
      };
      const bool then_ran = ran(Arm::then, branch.then_lines);
      const bool else_ran = ran(Arm::otherwise, branch.else_lines);
      if (then_ran ? else_ran : !else_ran && !condition->is_zero) continue;
      const std::set<u32>& within = then_ran ? branch.else_lines : branch.then_lines;
      for (const auto& [at, site] : logic) {
        const bool is_arm = at == line && arm_of(site) == (then_ran ? Arm::otherwise : Arm::then);
        if ((is_arm || within.contains(at)) && !reasons_[site]) reasons_[site] = condition->reason;
      }
    }
  }

  const Inventory& inventory_;
  const Facts& facts_;
  const Design& design_;
  std::vector<Toggle> toggles_;
  std::vector<std::set<u32>> moved_;  // nets by instance
  std::map<u32, Logic> logic_;        // by instance
  Reasons reasons_;
};

// With no design, only the top module's own toggles can be told from their names.
Reasons explain_inputs(const Inventory& inventory, const Facts& facts) {
  Reasons reasons(inventory.sites.size());
  for (u32 site = 0; site < inventory.sites.size(); ++site) {
    const ShownPoint& point = inventory.first(inventory.sites[site]);
    if (!point.is_toggle() || mentions(point.group, ".")) continue;
    const auto found = facts.inputs.find(signal_of(inventory.sites[site]));
    if (found != facts.inputs.end()) reasons[site] = found->second;
  }
  return reasons;
}

}  // namespace

void Facts::add_idle_input(const std::string& port) {
  zero_inputs.insert(port);
  inputs[port] = {"Input " + port, fmt::format("The target does not drive {}, so it is held at zero", port)};
}

std::vector<std::optional<Reason>> explain_sites(const Inventory& inventory, const Facts& facts) {
  return facts.design != nullptr ? Explainer(inventory, facts, *facts.design).explain()
                                 : explain_inputs(inventory, facts);
}

const Reason* explain_point(const ShownPoint& point, const Facts& facts) {
  if (const auto found = facts.bins.find(point.name); found != facts.bins.end()) return &found->second;
  if (point.is_bin() && !facts.words.empty()) {
    for (const std::string_view word : split(point.name, " ")) {
      if (const auto found = facts.words.find(word); found != facts.words.end()) return &found->second;
    }
  }
  for (const auto& [part, reason] : facts.modules) {
    if (mentions(lower_case(point.module), part)) return &reason;
  }
  return nullptr;
}

}  // namespace rvscout
