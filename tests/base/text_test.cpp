#include "base/text.hpp"

#include <fnmatch.h>

#include "base/rng.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(Pattern, AgreesWithFnmatch) {
  Rng rng(1);
  const auto draw = [&](std::string_view letters) {
    std::string text(rng.below(7), ' ');
    for (char& letter : text) letter = letters[rng.below(letters.size())];
    return text;
  };
  for (int i = 0; i < 20'000; ++i) {
    const std::string pattern = draw("ab*");
    const std::string text = draw("ab");
    ASSERT_EQ(matches_pattern(pattern, text), fnmatch(pattern.c_str(), text.c_str(), 0) == 0) << pattern << " " << text;
  }
  EXPECT_TRUE(matches_pattern("a[0]?*", "a[0]?b"));
}

}  // namespace
}  // namespace rvscout
