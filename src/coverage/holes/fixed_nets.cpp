#include "coverage/holes/fixed_nets.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rvscout {
namespace {

using Expression = Design::Expression;

bool is_any(const Expression& expression, std::initializer_list<std::string_view> operations) {
  return std::ranges::count(operations, expression.operation) != 0;
}

}  // namespace

FixedNets::FixedNets(const Design& design, const Facts& facts, std::vector<std::set<u32>> moved)
    : design_(design), moved_(std::move(moved)), fixed_(design.instances.size()) {
  for (const auto& [port, reason] : facts.inputs) {
    if (const std::optional<u32> net = design.top().find_net(port)) {
      fix(0, *net, {reason, facts.zero_inputs.contains(port)});
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (u32 instance = 0; instance < design.instances.size(); ++instance) changed |= spread(instance);
  }
}

const FixedNets::Fixed* FixedNets::of_net(u32 instance, u32 net) const {
  const auto found = fixed_[instance].find(net);
  return found == fixed_[instance].end() ? nullptr : &found->second;
}

std::optional<FixedNets::Fixed> FixedNets::of(u32 instance, const Expression& expression) const {
  if (expression.operation == "net") {
    const Fixed* fixed = of_net(instance, expression.net);
    return fixed != nullptr ? std::optional(*fixed) : std::nullopt;
  }
  if (expression.operation == "const") {
    const std::string& name = design_.modules[design_.instances[instance].module].name;
    return Fixed{{fmt::format("Constants in {}", name), fmt::format("Tied to a constant in {}", name)},
                 is_zero_literal(expression.literal)};
  }
  const bool is_product = is_any(expression, {"and", "logand"});
  const bool is_part = is_any(expression, {"sel", "arraysel", "extend", "extends", "replicate"});
  std::optional<Fixed> result;
  bool may_change = false;
  bool all_zero = is_any(expression, {"or", "logor", "xor", "concat", "redor"});
  for (const Expression& operand : expression.operands) {
    const bool is_literal = operand.operation == "const";
    if (is_literal && result) {
      all_zero = all_zero && is_zero_literal(operand.literal);
      continue;
    }
    std::optional<Fixed> fixed = of(instance, operand);
    if (!fixed && !is_product) return std::nullopt;
    if (fixed && fixed->is_zero && (is_product || (is_part && !result))) return fixed;
    may_change = may_change || !fixed;
    all_zero = all_zero && fixed && fixed->is_zero;
    result = std::move(fixed);
  }
  if (may_change || !result) return std::nullopt;
  result->is_zero = all_zero;
  return result;
}

bool FixedNets::fix(u32 instance, u32 net, const Fixed& fixed) {
  return !moved_[instance].contains(net) && fixed_[instance].try_emplace(net, fixed).second;
}

// A net that never moved takes the reason of any part of it, but the value of the rest is not known.
bool FixedNets::drive(u32 instance, const Expression& target, Fixed fixed) {
  if (target.operation == "net") return fix(instance, target.net, fixed);
  const bool is_whole = target.operation == "concat";
  fixed.is_zero = fixed.is_zero && is_whole;
  bool changed = false;
  for (const Expression& operand : target.operands) {
    changed |= drive(instance, operand, fixed);
    if (!is_whole) break;
  }
  return changed;
}

// Follows the instance's ports and assignments one step. Returns whether that fixed another net.
bool FixedNets::spread(u32 instance) {
  const Design::Instance& self = design_.instances[instance];
  const Design::Module& module = design_.modules[self.module];
  bool changed = false;
  if (instance != 0) {
    const Design::Cell& cell = design_.modules[design_.instances[self.parent].module].cells[self.cell];
    for (const auto& [port, value] : cell.connections) {
      const Fixed* inner = of_net(instance, port);
      if (module.nets[port].direction == Design::Net::Direction::output) {
        if (inner != nullptr) changed |= drive(self.parent, value, *inner);
      } else if (const std::optional<Fixed> outer = inner == nullptr ? of(self.parent, value) : std::nullopt) {
        changed |= fix(instance, port, *outer);
      }
    }
  }
  for (const auto& [target, value, place] : module.assignments) {
    if (target.operation == "net" && (moved_[instance].contains(target.net) || fixed_[instance].contains(target.net))) {
      continue;
    }
    if (const std::optional<Fixed> fixed = of(instance, value)) changed |= drive(instance, target, *fixed);
  }
  return changed;
}

}  // namespace rvscout
