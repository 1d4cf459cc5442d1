#include "sim/verilator/fast/rewrite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "sim/verilator/fast/layout.hpp"

namespace rvscout::fast {
namespace {

constexpr std::string_view kRoot = "Vtop___024root";

// The new values of some words, from toggle blocks that follow each other.
struct Stores {
  std::map<u32, std::map<Origin, u64>> by_word;
  std::optional<u32> segment;
  bool ends_segment = false;
};

// Text, and then perhaps stores, which can be written only once the layout is known.
struct Piece {
  std::string text;
  Stores stores;
};

class Rewriter {
 public:
  explicit Rewriter(std::string array) : array_(std::move(array)) {}

  // Returns the number of the first line that it does not understand.
  std::optional<std::size_t> read(const fs::path& path) {
    const std::string text = read_file(path);
    const std::vector<std::string_view> lines = split(text, "\n");
    cold_ = path.stem().string().ends_with("Slow");
    pieces_ = &files_[path];
    pieces_->emplace_back();
    for (std::size_t at = 0; at < lines.size();) {
      const auto block = read_block(std::span(lines).subspan(at), array_);
      if (!(block ? add_block(*block, indent_of(lines[at])) : add_line(lines[at]))) return at + 1;
      at += block ? block->lines : 1;
    }
    return std::nullopt;
  }

  void write(const fs::path& dir) {
    layout_.arrange();
    for (const auto& [path, pieces] : files_) {
      std::string text;
      for (const Piece& piece : pieces) (text += piece.text) += render_stores(piece.stores);
      write_file(path, text);
    }
    write_file(dir / "marks.inc", layout_.table(array_));
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  struct Segment {
    u32 number = 0;
    std::size_t indent = 0;
    std::size_t last_piece = 0;
    std::set<u32> counters;
  };

  void append(std::string_view text) {
    if (!pieces_->back().stores.by_word.empty()) pieces_->emplace_back();
    (pieces_->back().text += text) += '\n';
  }

  bool add_line(std::string_view line) {
    const std::string_view statement = line.substr(indent_of(line));
    if (statement.starts_with('}')) close_segments([&](const Segment& each) { return each.indent > indent_of(line); });
    if (const auto counter = counter_increment(statement, array_)) {
      // The branch stays: setting flags without one reads them too, which some processors do slowly.
      append(fmt::format("vlSelf->marks.flags[{}] = 1;", layout_.flag(*counter)));
      return true;
    }
    append(line);
    const auto has = std::bind_front(mentions, line);
    // Functions that the RTL makes public, or exports through the DPI, reach the model in other ways.
    if (indent_of(line) == 0 && line.ends_with(") {") && !has("vlSelf")) {
      if (has("(Vtop__Syms*")) append("auto* const vlSelf = &vlSymsp->TOP;");
      if (has(" Vtop___024root::") && !has("__vlCover")) append("auto* const vlSelf = this;");
    }
    return !(has(array_) || has("VL_COV_TOGGLE")) || has("__vlCover");
  }

  bool add_block(const Block& block, std::size_t indent) {
    // Verilator would see a bit change and change back, so we must look in between.
    const std::size_t open = segments_.size();
    close_segments([&](const Segment& each) { return each.counters.contains(block.watches[0].counter); });
    if (!block.preamble.empty() || segments_.size() != open) append(block.preamble);
    if (segments_.empty() || segments_.back().indent != indent) segments_.push_back({next_segment_++, indent});
    Segment& segment = segments_.back();
    segment.last_piece = pieces_->size() - 1;
    segment.counters.insert(block.watches[0].counter);
    Stores& stores = pieces_->back().stores;
    if (!cold_) stores.segment = segment.number;
    return std::ranges::all_of(block.watches, [&](const Watch& watch) {
      const auto word = layout_.add(watch, block.two_way, stores.segment);
      if (word) stores.by_word[*word][watch.value] |= watch.mask;
      return word.has_value();
    });
  }

  template <class Predicate>
  void close_segments(Predicate&& ends) {
    std::erase_if(segments_, [&](const Segment& segment) {
      if (!ends(segment)) return false;
      (*pieces_)[segment.last_piece].stores.ends_segment = true;
      return true;
    });
  }

  [[nodiscard]] std::string render_stores(const Stores& stores) const {
    std::string text;
    for (const auto& [word, origins] : stores.by_word) {
      const std::string name = fmt::format("vlSelf->marks.now.w{}", word);
      u64 kept = layout_.watched_bits(word);
      text += name + " = ";
      for (const auto& [origin, mask] : origins) {
        text += render(origin, mask) + " | ";
        kept &= ~mask;
      }
      text += kept == 0 ? "0;\n" : fmt::format("({:#x}ULL & {});\n", kept, name);
    }
    return stores.ends_segment ? text + layout_.look_for_changes(stores.segment) + "\n" : text;
  }

  std::string array_;
  Layout layout_;
  std::map<fs::path, std::vector<Piece>> files_;
  std::vector<Piece>* pieces_ = nullptr;
  std::vector<Segment> segments_;  // of the scopes that are open, the innermost last
  u32 next_segment_ = 0;
  bool cold_ = false;
};

}  // namespace

std::optional<std::string> rewrite_model(const fs::path& dir, std::string_view verilator) {
  // As in "Verilator 5.006 2023-01-22". Versions have three decimals, so they compare as text.
  const auto words = split(verilator, " ");
  if (words.size() < 2 || words[1] < kOldestVerilator || words[1] > kNewestVerilator) {
    return fmt::format("it is tested with Verilator {} to {}", kOldestVerilator, kNewestVerilator);
  }
  const fs::path header_path = dir / fmt::format("{}.h", kRoot);
  std::string header = read_file(header_path);
  const std::size_t type = header.find("\nclass ");
  const std::size_t members = header.find("    // INTERNAL VARIABLES");
  if (type == std::string::npos || members == std::string::npos)
    return fmt::format("it does not understand {}.h", kRoot);
  const bool own_counters = header.find(" __Vcoverage[") != std::string::npos;
  if (!own_counters && !mentions(read_file(dir / "Vtop__Syms.h"), " __Vcoverage["))
    return std::nullopt;  // coverage is off
  Rewriter rewriter(own_counters ? "vlSelf->__Vcoverage" : "vlSymsp->__Vcoverage");

  std::set<fs::path> sources;
  for (const fs::directory_entry& entry : fs::directory_iterator(dir)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kRoot) && name.ends_with(".cpp")) sources.insert(entry.path());
  }
  for (const fs::path& source : sources) {
    if (const auto line = rewriter.read(source))
      return fmt::format("it does not understand {}, statement {}", source.filename().string(), *line);
  }
  if (!rewriter.layout().consistent()) return "a toggle is counted in two ways";
  rewriter.write(dir);
  header.insert(members, "    RvscoutMarks marks;\n");
  write_file(header_path, header.insert(type + 1, "#include \"marks.hpp\"\n" + rewriter.layout().declaration()));
  return std::nullopt;
}

}  // namespace rvscout::fast
