// The nets of a design that never changed in a run, and cannot: those that come from constants and
// from the inputs that the target holds still.
#pragma once

#include "coverage/holes/reasons.hpp"
#include "design/netlist/design.hpp"

namespace rvscout {

class FixedNets {
 public:
  struct Fixed {
    Reason reason;
    bool is_zero = false;  // for certain
  };

  // `moved` has the nets that the run saw change, for each instance. The design must outlive this.
  FixedNets(const Design& design, const Facts& facts, std::vector<std::set<u32>> moved);

  // Null if the net may change.
  [[nodiscard]] const Fixed* of_net(u32 instance, u32 net) const;
  // Nothing if the expression may change.
  [[nodiscard]] std::optional<Fixed> of(u32 instance, const Design::Expression& expression) const;

 private:
  bool fix(u32 instance, u32 net, const Fixed& fixed);
  bool drive(u32 instance, const Design::Expression& target, Fixed fixed);
  bool spread(u32 instance);

  const Design& design_;
  std::vector<std::set<u32>> moved_;
  std::vector<std::map<u32, Fixed>> fixed_;  // by instance and net
};

}  // namespace rvscout
