#include "check/checker/store_matcher.hpp"

#include "base/rng.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(StoreMatcher, WidensEveryMask) {
  for (unsigned mask = 0; mask < 256; ++mask) {
    u64 wanted = 0;
    for (unsigned byte = 0; byte < 8; ++byte) wanted |= has_bit(mask, byte) ? u64{0xff} << 8 * byte : 0;
    ASSERT_EQ(byte_mask(mask), wanted) << mask;
  }
}

TEST(StoreMatcher, MatchesBytesHoweverTheyAreSplitOrOrdered) {
  Rng rng(11);
  for (int round = 0; round < 2000; ++round) {
    const unsigned size = 1U << rng.below(4);
    const Write store{0x100 + rng.below(8), rng.next(), static_cast<u8>(low_mask(size))};
    const u64 spoilt = rng.one_in(2) ? rng.below(size) : size;
    const u64 retires_before = rng.below(size);
    StoreMatcher matcher;
    bool differs = false;
    for (unsigned byte = size; byte-- > 0;) {
      if (byte == retires_before) differs |= matcher.add_store(store).has_value();
      const u64 data = (store.data >> 8 * byte) ^ (byte == spoilt ? 1 : 0);
      differs |= matcher.add_bus_write({store.address + byte, data, 1}).has_value();
    }
    ASSERT_EQ(differs, spoilt != size);
    ASSERT_TRUE(differs || matcher.settled());
  }
}

TEST(StoreMatcher, RemembersAWriteThatHappensTwice) {
  StoreMatcher matcher;
  const Write write{0x100, 5, 1};
  matcher.add_bus_write(write);
  matcher.add_bus_write(write);
  matcher.add_store(write);
  const auto left = matcher.unmatched(1);
  ASSERT_TRUE(left);
  EXPECT_TRUE(left->written && !left->stored);
}

}  // namespace
}  // namespace rvscout
