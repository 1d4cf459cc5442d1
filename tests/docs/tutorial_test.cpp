// Runs the commands of docs/tutorial.md, and holds their output against what the page shows.
//
// A block marked `sh` is run, and a block marked `text` shows the output of the `sh` block before it.
// Other blocks are ignored. In shown output, `...` stands for any text. A comment
// `<!-- Lines that vary: REGEX -->` before a `text` block names the lines of it that are not checked.
#include <optional>
#include <regex>
#include <sstream>

#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kGap = "...";
constexpr std::string_view kEndOfBlock = "=== the end of a block ===";

struct Block {
  std::string commands;
  Words shown;
};

std::vector<Block> blocks_of(const std::string& page) {
  const std::regex comment("<!-- Lines that vary: (.+) -->");
  std::vector<Block> blocks;
  std::optional<std::regex> varying;
  std::string fence;  // the line that opened the present block, if there is one
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (fence.empty()) {
      if (std::smatch match; std::regex_match(line, match, comment)) varying.emplace(match.str(1));
      if (line.starts_with("```")) fence = line;
      if (fence == "```sh") blocks.emplace_back();
    } else if (line == "```") {
      fence.clear();
      varying.reset();
    } else if (fence == "```sh") {
      blocks.back().commands += line + "\n";
    } else if (fence == "```text") {
      const bool says_nothing = line.find_first_not_of(" .") == std::string::npos;
      const bool varies = varying && std::regex_search(line, *varying);
      if (!says_nothing && !varies) blocks.at(blocks.size() - 1).shown.push_back(line);
    }
  }
  return blocks;
}

bool matches(std::string_view shown, std::string_view line) {
  const std::size_t gap = shown.find(kGap);
  if (gap == std::string_view::npos) return shown == line;
  if (!line.starts_with(shown.substr(0, gap))) return false;
  for (std::size_t at = gap; at <= line.size(); ++at) {
    if (matches(shown.substr(gap + kGap.size()), line.substr(at))) return true;
  }
  return false;
}

TEST(Tutorial, PrintsWhatItShows) {
  const std::vector<Block> blocks = blocks_of(read_file(SOURCE_DIR "/docs/tutorial.md"));
  ASSERT_GE(blocks.size(), 10U);
  std::string script;
  for (const Block& block : blocks) script += fmt::format("{}echo '{}'\n", block.commands, kEndOfBlock);

  // The tutorial starts at the top of a checkout, and puts that checkout's `build` on the PATH.
  const Scratch scratch;
  fs::copy(SOURCE_DIR "/rtl", scratch / "rtl");
  fs::create_symlink(BINARY_DIR, scratch / "build");
  const Completed done = scratch.run({"bash", "-e", "-o", "pipefail", "-c", script});
  ASSERT_EQ(done.status, 0) << done.output;

  std::istringstream lines(done.output);
  for (const Block& block : blocks) {
    std::string printed;
    std::size_t found = 0;
    for (std::string line; std::getline(lines, line) && line != kEndOfBlock;) {
      printed += line + "\n";
      if (found < block.shown.size() && matches(block.shown[found], line)) ++found;
    }
    if (found < block.shown.size()) {
      ADD_FAILURE() << block.commands << "did not print this line in its turn:\n"
                    << block.shown[found] << "\nIt printed:\n"
                    << printed;
    }
  }
}

}  // namespace
}  // namespace rvscout
