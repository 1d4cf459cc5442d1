// One call of `rvscout run` or `rvscout check`, and what it left.
#pragma once

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace rvscout {

struct Ran : Completed {
  Ran(const Scratch& scratch, Words arguments, const std::string& out = "out") {
    arguments.insert(arguments.end(), {"--out", out, "--overwrite"});
    static_cast<Completed&>(*this) = scratch.rvscout(arguments);
    if (status > 1) return;
    summary = nlohmann::json::parse(scratch.read(out + "/summary.json"));
    EXPECT_EQ(summary.at("unchecked").at("impossible_hits"), 0) << "a rule in bins.cpp is wrong";
  }

  // Each finding as "kind: title".
  [[nodiscard]] Words findings() const {
    Words all;
    for (const auto& finding : summary.value("findings", nlohmann::json::array())) {
      all.push_back(finding["kind"].get<std::string>() + ": " + finding["title"].get<std::string>());
    }
    return all;
  }

  nlohmann::json summary = nlohmann::json::object();
};

// The names of the points that a run covered. That a name is not among its holes does not show that there is such a
// point.
Words covered_points(const Scratch& scratch, const std::string& out = "out");

}  // namespace rvscout
