#include "coverage/holes/reasons.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "design/netlist/skim.hpp"

namespace rvscout {
namespace {

struct Net {
  std::vector<u32> sites;
  bool moved = false;
  std::vector<Net*> feeds;
  std::optional<Reason> reason;
};

struct Instance {
  std::string_view name;  // within its parent
  std::string_view module;
  std::string_view file;
  std::map<std::string_view, Net> nets;
  std::multimap<std::size_t, u32> logic;  // its other sites in that file, by line
};

// Empty if the map lacks the key.
template <class Map>
const typename Map::mapped_type& values_at(const Map& map, std::string_view key) {
  static const typename Map::mapped_type none;
  const auto found = map.find(key);
  return found == map.end() ? none : found->second;
}

// Gives the reason to a net that never moved, and to all such that it feeds.
void spread(Net& from, const Reason& reason) {
  for (std::vector<Net*> open{&from}; !open.empty();) {
    Net& net = *open.back();
    open.pop_back();
    if (net.moved || net.reason) continue;
    net.reason = reason;
    open.insert(open.end(), net.feeds.begin(), net.feeds.end());
  }
}

class Explainer {
 public:
  Explainer(const Inventory& inventory, const Facts& facts)
      : inventory_(inventory), facts_(facts), reasons_(inventory.sites.size()) {
    for (const auto& [file, text] : inventory.sources) skims_.emplace(file, text);
    for (u32 site = 0; site < inventory.sites.size(); ++site) add(site);
  }

  std::vector<std::optional<Reason>> explain() && {
    for (auto& [name, instance] : instances_) connect(instance, parent_of(name));
    for (auto& [name, instance] : instances_) {
      if (parent_of(name) == nullptr) blame_inputs(instance);
    }
    for (auto& [name, instance] : instances_) blame_constants(instance, parent_of(name));
    for (const auto& [name, instance] : instances_) {
      for (const auto& [signal, net] : instance.nets) {
        for (const u32 site : net.sites) reasons_[site] = net.reason;
      }
      blame_conditions(instance);
    }
    return std::move(reasons_);
  }

 private:
  enum class Arm : u8 { then, otherwise, neither };

  void add(u32 site) {
    const ShownPoint& point = inventory_.first(inventory_.sites[site]);
    if (point.is_functional()) return;
    const std::string_view name = point.group.substr(point.group.rfind('.') + 1);
    Instance& instance =
        instances_.try_emplace(point.group, Instance{name.substr(0, name.find('[')), point.module, point.file})
            .first->second;
    if (point.is_toggle()) {
      const std::string_view label = inventory_.sites[site].label;
      Net& net = instance.nets[label.substr(0, label.find_first_of(".["))];
      net.sites.push_back(site);
      net.moved |= was_hit(site);
    } else if (point.file == instance.file) {
      instance.logic.emplace(point.line, site);
    }
  }

  [[nodiscard]] bool was_hit(u32 site) const {
    return std::ranges::any_of(inventory_.sites[site].points,
                               [&](u32 point) { return inventory_.points[point].covered; });
  }

  const Skim& skim_of(const Instance& instance) { return skims_.try_emplace(instance.file, "").first->second; }

  // Generate blocks lie between some instances and their parents.
  Instance* parent_of(std::string_view name) {
    while (mentions(name, ".")) {
      name = name.substr(0, name.rfind('.'));
      if (const auto found = instances_.find(name); found != instances_.end()) return &found->second;
    }
    return nullptr;
  }

  const std::vector<std::string_view>& nets_at(const Instance& instance, std::string_view port,
                                               const Instance& parent) {
    return values_at(values_at(skim_of(parent).instances, instance.name), port);
  }

  // A port's direction is not known, so it feeds both ways.
  void connect(Instance& instance, Instance* parent) {
    for (auto& entry : instance.nets) {
      Net& net = entry.second;
      if (net.moved) continue;
      const auto link = [&](Instance& other, std::string_view name, bool both_ways) {
        const auto found = other.nets.find(name);
        if (found == other.nets.end()) return;
        net.feeds.push_back(&found->second);
        if (both_ways) found->second.feeds.push_back(&net);
      };
      for (const std::string_view copy : values_at(skim_of(instance).copies, entry.first)) link(instance, copy, false);
      if (parent == nullptr) continue;
      const auto& named = nets_at(instance, entry.first, *parent);
      for (const std::string_view outer : named) link(*parent, outer, true);
      if (named.empty()) link(*parent, entry.first, true);
    }
  }

  void blame_inputs(Instance& top) const {
    for (const auto& [port, reason] : facts_.inputs) {
      if (const auto found = top.nets.find(port); found != top.nets.end()) spread(found->second, reason);
    }
  }

  void blame_constants(Instance& instance, const Instance* parent) {
    const auto reason = [](const Instance& owner) {
      const std::string_view name = owner.module.empty() ? owner.file : owner.module;
      return Reason{fmt::format("Constants in {}", name), fmt::format("Tied to a constant in {}", name)};
    };
    for (auto& [name, net] : instance.nets) {
      if (net.moved || net.reason) continue;
      if (skim_of(instance).constants.contains(name)) {
        spread(net, reason(instance));
      } else if (parent != nullptr && std::ranges::count(nets_at(instance, name, *parent), "") != 0) {
        spread(net, reason(*parent));
      }
    }
  }

  [[nodiscard]] Arm arm_of(u32 site) const {
    const std::string_view label = inventory_.sites[site].label;
    if (label.starts_with("if ") || label.starts_with("elsif ")) return Arm::then;
    return label.starts_with("else ") ? Arm::otherwise : Arm::neither;
  }

  // Why a clause cannot change, if it cannot. Other capitalised names are taken for constants.
  std::optional<Reason> fixed_by(const Instance& instance, std::string_view clause) {
    std::optional<Reason> reason;
    for (const std::string_view name : identifiers(clause)) {
      if (const auto net = instance.nets.find(name); net != instance.nets.end()) {
        if (!net->second.reason) return std::nullopt;
        reason = net->second.reason;
      } else if (skim_of(instance).parameters.contains(name)) {
        const auto set = facts_.parameters.find(name);
        reason = {fmt::format("Parameter {}", name),
                  fmt::format("Turned off by the parameter {}{}", name,
                              set == facts_.parameters.end() ? "" : ", which the target sets to " + set->second)};
      } else if (std::isupper(static_cast<unsigned char>(name[0])) == 0) {
        return std::nullopt;
      }
    }
    return reason;
  }

  // Whether the clause is a parameter that the target, or else its declaration, makes zero.
  bool is_off(const Instance& instance, std::string_view clause) {
    const std::string_view set = values_at(facts_.parameters, clause);
    const std::string_view value = set.empty() ? values_at(skim_of(instance).parameters, clause) : set;
    return !value.empty() &&
           value.find_first_not_of("'bdh0_", mentions(value, "'") ? value.find('\'') : 0) == std::string_view::npos;
  }

  // A fixed clause is blamed for an arm that it never led to anywhere in the instance, if it is known
  // to choose the other: it is off, or did so as a whole condition.
  void blame_conditions(const Instance& instance) {
    const Skim& skim = skim_of(instance);
    std::set<std::pair<std::string_view, Arm>> chose;
    for (const auto& [line, site] : instance.logic) {
      const Arm arm = arm_of(site);
      if (arm == Arm::neither || !was_hit(site)) continue;
      const std::vector<std::string_view> clauses = skim.clauses(line);
      for (const std::string_view clause : clauses) {
        if (arm == Arm::then || clauses.size() == 1) chose.emplace(clause, arm);
      }
    }
    for (const auto& [line, site] : instance.logic) {
      const Arm arm = arm_of(site);
      if (arm == Arm::neither || was_hit(site) || reasons_[site]) continue;
      const std::vector<std::string_view> clauses = skim.clauses(line);
      for (const std::string_view clause : clauses) {
        const bool shuts = arm == Arm::then ? chose.contains({clause, Arm::otherwise}) || is_off(instance, clause)
                                            : clauses.size() == 1 && chose.contains({clause, Arm::then});
        if (shuts && !chose.contains({clause, arm}) && !reasons_[site]) reasons_[site] = fixed_by(instance, clause);
      }
      if (reasons_[site]) blame_block(instance, line, site);
    }
  }

  // What lies within the arm shares its reason, unless some of it ran.
  void blame_block(const Instance& instance, std::size_t line, u32 site) {
    const Skim& skim = skim_of(instance);
    if (arm_of(site) == Arm::otherwise) {
      line = skim.block_end(line);
      if (line >= skim.lines.size() || !mentions(skim.lines[line], "else")) return;
    }
    const auto first = instance.logic.upper_bound(line);
    const auto last = instance.logic.lower_bound(skim.block_end(line));
    if (std::any_of(first, last, [&](const auto& each) { return was_hit(each.second); })) return;
    std::for_each(first, last, [&](const auto& each) { reasons_[each.second] = reasons_[site]; });
  }

  const Inventory& inventory_;
  const Facts& facts_;
  std::map<std::string_view, Skim> skims_;
  std::map<std::string_view, Instance> instances_;
  std::vector<std::optional<Reason>> reasons_;
};

}  // namespace

void Facts::add_idle_input(const std::string& port) {
  inputs[port] = {"Input " + port, fmt::format("The target does not drive {}, so it is held at zero", port)};
}

std::vector<std::optional<Reason>> explain_sites(const Inventory& inventory, const Facts& facts) {
  return Explainer(inventory, facts).explain();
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
