#include "design/attach/file_list.hpp"

#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

struct Word {
  std::string text;
  std::string place;
};

std::string with_variables(std::string text, const std::string& place) {
  static const std::regex variable(R"(\$\{(\w+)\}|\$\((\w+)\)|\$(\w+))");
  std::string done;
  for (std::smatch match; mentions(text, "$") && std::regex_search(text, match, variable); text = match.suffix()) {
    const std::string name = match.str(1) + match.str(2) + match.str(3);
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) throw InputError("{}: the variable {} is not set", place, name);
    done += match.prefix().str() + value;
  }
  return done + text;
}

// Without comments, which are //, # and /* */. Quotes keep spaces in a word.
std::vector<Word> words_of(const fs::path& list) {
  constexpr std::size_t kLongestWord = 4096;
  const std::string whole = read_file(list, u64{16} << 20);
  std::string_view text = whole;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Word> words;
  for (std::size_t line = 1; !text.empty();) {
    const auto up_to = [&](std::string_view end, std::size_t more) {
      return std::min(text.find(end, 1), text.size()) + more;
    };
    const std::string place = fmt::format("{}:{}", list.string(), line);
    std::size_t length = std::min(text.find_first_of(" \t\r\n"), text.size());
    if (length == 0) {
      length = 1;
    } else if (text.starts_with("//") || text.starts_with('#')) {
      length = up_to("\n", 0);
    } else if (text.starts_with("/*")) {
      length = up_to("*/", 2);
    } else {
      const bool quoted = text.starts_with('"');
      if (quoted) length = up_to("\"", 1);
      if (length > kLongestWord || text.substr(0, length).find('\0') != std::string_view::npos)
        throw InputError("{}: this is not a file list", place);
      words.push_back(
          {with_variables(std::string(quoted ? text.substr(1, length - 2) : text.substr(0, length)), place), place});
    }
    line += std::ranges::count(text.substr(0, length), '\n');
    text.remove_prefix(std::min(length, text.size()));
  }
  return words;
}

// `total` counts the words of all lists. A few lists that each name the next twice make billions.
void read_list(const fs::path& list, const fs::path& base, Rtl& rtl, int depth, u64& total) {
  constexpr int kDeepest = 32;
  constexpr u64 kMostWords = 1'000'000;
  if (depth == kDeepest) throw InputError("{}: file lists nest more than {} deep", list.string(), kDeepest);
  const std::vector<Word> words = words_of(list);
  total += words.size();
  if (total > kMostWords) {
    throw InputError("{}: the file lists have more than the limit of {}", list.string(), counted(kMostWords, "word"));
  }
  const auto path_of = [&](std::string_view name) { return fs::absolute(base / name).lexically_normal(); };
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string option = word->text;
    const auto next = [&] {
      if (std::next(word) == words.end()) throw InputError("{}: {} needs a path after it", word->place, option);
      return path_of((++word)->text);
    };
    const auto values = [&] { return split(std::string_view(option).substr(option.find('+', 1)), "+"); };
    if (option == "-f" || option == "-F") {
      const fs::path inner = next();
      read_list(inner, option == "-F" ? inner.parent_path() : fs::current_path(), rtl, depth + 1, total);
    } else if (option == "-y") {
      rtl.include_dirs.push_back(next());
    } else if (option.starts_with("+incdir+")) {
      for (const std::string_view dir : values()) rtl.include_dirs.push_back(path_of(dir));
    } else if (option.starts_with("+define+")) {
      for (const std::string_view define : values()) rtl.defines.emplace_back(define);
    } else if (option.starts_with("-I")) {
      rtl.include_dirs.push_back(path_of(option.substr(2)));
    } else if (option.starts_with("-D")) {
      rtl.defines.push_back(option.substr(2));
    } else if (option.starts_with("+libext+")) {
      rtl.verilator_args.push_back(option);
    } else if (option != "-v" && (option.starts_with('-') || option.starts_with('+'))) {
      fmt::print(stderr, "{}: ignoring {}\n", word->place, option);
      if (option == "-timescale" || option == "-top") next();
    } else {
      const fs::path file = option == "-v" ? next() : path_of(option);
      if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw InputError("{}: there is no file {}", word->place, file.string());
      rtl.files.push_back(file);
    }
  }
}

}  // namespace

void read_file_list(const fs::path& list, const fs::path& base, Rtl& rtl) {
  u64 total = 0;
  read_list(list, base, rtl, 0, total);
}

}  // namespace rvscout
