// --help, its examples, and the man page.
#include "base/text.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

// The first word of each indented line under the heading, where it starts in the third column.
Words entries(const std::string& help, const std::string& heading) {
  const std::size_t start = help.find("\n" + heading + ":\n");
  const std::string section = help.substr(start, help.find("\n\n", start) - start);
  Words names;
  for (const std::string_view line : split(section, "\n")) {
    if (line.starts_with("  ") && line[2] != ' ') names.emplace_back(split(line, " ")[0]);
  }
  return names;
}

std::string help_of(const Scratch& scratch, const std::string& command = "") {
  return scratch.must(command.empty() ? Words{rvscout_path(), "--help"} : Words{rvscout_path(), command, "--help"});
}

TEST(Help, EveryCommandHasExamplesThatParse) {
  const Scratch scratch;
  Words commands = entries(help_of(scratch), "Subcommands");
  ASSERT_THAT(commands, testing::IsSupersetOf({"run", "targets"}));
  commands.emplace_back();
  for (const std::string& command : commands) {
    const std::string help = help_of(scratch, command);
    EXPECT_THAT(help, HasSubstr("\n  rvscout " + command)) << command;
    for (const std::string_view line : split(help, "\n")) {
      if (!line.starts_with("  rvscout ")) continue;
      Words words{rvscout_path(), "--parse-only"};
      for (const std::string_view word : split(line.substr(10, line.find(" #") - 10), " ")) {
        words.emplace_back(word);
        if (fs::path(word).has_extension() && !word.starts_with(".")) scratch.write(words.back(), "");
      }
      EXPECT_EQ(scratch.must(words), "");
    }
  }
  EXPECT_EQ(scratch.rvscout({"--parse-only", "run", "--no-such-option"}).status, 2);
  EXPECT_EQ(scratch.rvscout({"--parse-only", "run", "--time", "soon"}).status, 2);
  EXPECT_EQ(scratch.rvscout({"--parse-only", "gen"}).status, 2);
}

TEST(Help, TheManPageIsCleanAndHasEveryOption) {
  if (!on_path("man")) GTEST_SKIP() << "man is not installed";
  const Scratch scratch;
  scratch.write("rvscout.1", scratch.must({rvscout_path(), "--man-page"}));
  const std::string page = scratch.must({"env", "MANWIDTH=80", "LC_ALL=C", "man", "--warnings=w", "-l", "rvscout.1"});
  EXPECT_THAT(page, Not(testing::ContainsRegex("warning|troff:")));
  for (const std::string& command : entries(help_of(scratch), "Subcommands")) {
    const std::size_t start = page.find("\n   " + command + "\n");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = page.substr(start, page.find("Examples:", start) - start);
    for (const std::string& option : entries(help_of(scratch, command), "Options")) {
      if (option != "-h,--help") {
        EXPECT_THAT(section, HasSubstr(option.substr(0, option.find('{')))) << command;
      }
    }
  }
}

}  // namespace
}  // namespace rvscout
