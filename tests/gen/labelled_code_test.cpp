#include "gen/labelled_code.hpp"

#include <gtest/gtest.h>

namespace rvscout {
namespace {

TEST(LabelledCode, GivesEachBranchTheDistanceToItsLabel) {
  const Op branch{};
  LabelledCode code;
  const auto start = code.label();
  const auto end = code.label();
  code.define(start);
  code.add({&branch}, end);
  code.skip();
  code.add({&branch}, start);
  code.define(end);
  const std::vector<Instruction> resolved = code.resolved();
  ASSERT_EQ(resolved.size(), 3);
  EXPECT_EQ(resolved[0].imm, 12);
  EXPECT_EQ(resolved[1].op, nullptr);
  EXPECT_EQ(resolved[2].imm, -8);
}

TEST(LabelledCode, RefusesALabelThatWasNeverDefined) {
  const Op branch{};
  LabelledCode code;
  code.add({&branch}, code.label());
  EXPECT_THROW(std::ignore = code.resolved(), std::logic_error);
}

}  // namespace
}  // namespace rvscout
