// Why a hole is likely to stay open however long a run goes on. docs/report.md lists the rules.
#pragma once

#include <optional>
#include <set>

#include "coverage/holes/inventory.hpp"

namespace rvscout {

struct Design;

struct Reason {
  std::string title;  // holes with one title are one group
  std::string text;
};

// What the target says about the points that a run can reach.
struct Facts {
  using Reasons = std::map<std::string, Reason, std::less<>>;
  Reasons inputs;                                              // by the name of a port that never changes
  Reasons words;                                               // by a word in the name of a bin
  Reasons modules;                                             // by a part of a module's name
  Reasons bins;                                                // by a bin's whole name
  std::map<std::string, std::string, std::less<>> parameters;  // the values that the target sets
  std::set<std::string> zero_inputs;                           // those of `inputs` that are all zeros
  // Without one, a fixed input explains only its own toggles.
  const Design* design = nullptr;

  void add_idle_input(const std::string& port);
};

// By site: the signals that never changed, because they come from a fixed input or a constant, and
// the code that a parameter or such a signal turns off.
std::vector<std::optional<Reason>> explain_sites(const Inventory& inventory, const Facts& facts);

// Of a hole that the target has turned off. Null if it has not.
const Reason* explain_point(const ShownPoint& point, const Facts& facts);

}  // namespace rvscout
