// SystemVerilog as tokens, with its macros expanded: as much as it takes to read a module's ports.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace rvscout {

struct Token {
  std::string text;
  bool spaced = false;       // white space comes before it
  bool starts_line = false;  // and holds a line break that is not escaped

  [[nodiscard]] bool is_name() const;
  // 1 for an opening bracket of any kind, -1 for a closing one, or else 0.
  [[nodiscard]] int nesting() const;
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

// Leaves out comments and attributes.
std::vector<Token> tokenize(std::string_view text);

// Takes a bracket and all up to its partner off the front, and returns what lay between them.
Tokens take_group(Tokens& tokens);
// The pieces between the commas that are outside all brackets.
std::vector<Tokens> split_list(Tokens tokens);

class Preprocessor {
 public:
  // Each define is NAME or NAME=VALUE.
  Preprocessor(std::vector<fs::path> include_dirs, const std::vector<std::string>& defines);

  // Macros carry over from one file to the next. A macro or an included file that is not found is
  // left out, as the simulator may supply it. Throws InputError if they nest or grow without end.
  std::vector<Token> read(const fs::path& file);
  // Those in which an included file was found, be it only for lying beside the file that included it.
  [[nodiscard]] const std::set<fs::path>& used_dirs() const { return used_dirs_; }

 private:
  struct Macro {
    std::vector<std::pair<std::string, std::vector<Token>>> parameters;  // with their defaults
    std::vector<Token> body;
    bool takes_arguments = false;
  };

  void expand(Tokens tokens, const fs::path& file, unsigned depth);
  void define(Tokens line);
  void include(const std::string& quoted, const fs::path& file, unsigned depth);
  std::vector<Token> substitute(const Macro& macro, Tokens& rest, const fs::path& file, unsigned depth);
  void make_room(Tokens tokens, const fs::path& file, unsigned depth);

  std::vector<fs::path> include_dirs_;
  std::set<fs::path> used_dirs_;
  std::map<std::string, Macro> macros_;
  std::vector<Token> output_;
  u64 expanded_ = 0;  // tokens that macros and included files have added to this file
};

}  // namespace rvscout
