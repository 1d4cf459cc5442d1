// The script that makes an unlisted skip fail CI.
#include "support/support.hpp"

namespace rvscout {
namespace {

TEST(Skips, FailUnlessTheyAreListed) {
  const Scratch scratch;
  scratch.write("CTestTestfile.cmake", R"(add_test(A.Runs true)
    add_test(B.Skips echo skipping)
    set_tests_properties(B.Skips PROPERTIES SKIP_REGULAR_EXPRESSION skipping))");
  scratch.must({"ctest", "--output-junit", "tests.xml"});
  const auto with_list = [&](const std::string& text) {
    return scratch.run({SOURCE_DIR "/scripts/skips.sh", "tests.xml", scratch.write("list", text)}).status;
  };
  EXPECT_EQ(with_list("B.*  Nothing has it.\n"), 0);
  EXPECT_EQ(with_list("A.*  Nothing has it.\n"), 1);
  EXPECT_EQ(with_list("B.*\n"), 1) << "it needs a reason";
}

}  // namespace
}  // namespace rvscout
