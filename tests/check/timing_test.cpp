#include "check/checker/timing.hpp"

#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(Timing, AnUrgentLineOutranksAnotherOnlyOnceItHasSettled) {
  constexpr u32 kTimer = 1U << kTimerInterrupt;
  constexpr u32 kExternal = 1U << kExternalInterrupt;
  CoreOptions options;
  options.interrupts = {kExternalInterrupt, kTimerInterrupt};
  const Profile profile(options);
  Timing timing(profile);
  timing.reset(0);
  timing.set_lines(kTimer | kExternal, 10);
  EXPECT_EQ(timing.takeable(~0U), kTimer | kExternal);
  for (u64 cycle = 20; cycle < 30; ++cycle) timing.retire(cycle, 0);
  EXPECT_EQ(timing.takeable(~0U), kExternal);
  EXPECT_EQ(timing.takeable(kTimer), kTimer);
  timing.set_lines(0, 30);
  for (u64 cycle = 40; cycle < 50; ++cycle) timing.retire(cycle, 0);
  EXPECT_EQ(timing.takeable(~0U), 0);
}

}  // namespace
}  // namespace rvscout
