#include "design/netlist/tokens.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f";

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; }

std::size_t past(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

// The length of the space, comment or attribute at the front.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return past(text, "\n", 0);
  if (text.starts_with("//")) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    return line.size() - (line.ends_with('\\') ? 1 : 0);
  }
  if (text.starts_with("/*")) return past(text, "*/", 2);
  if (text.starts_with("(*")) {
    const std::size_t next = text.find_first_not_of(kSpace, 2);
    if (next != std::string_view::npos && text[next] != ')') return past(text, "*)", 2);
  }
  return kSpace.find(text[0]) != std::string_view::npos ? 1 : 0;
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("``") || text.starts_with("`\"") || text.starts_with("::")) return 2;
  if (text[0] == '\\') return std::min(text.find_first_of(kSpace), text.size());
  std::size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (is_word(text[0]) || text[0] == '`' || text[0] == '\'') {
    while (end < text.size() && is_word(text[end])) ++end;
  }
  return end;
}

Tokens take(Tokens& tokens, std::size_t count) {
  const Tokens front = tokens.first(std::min(count, tokens.size()));
  tokens = tokens.subspan(front.size());
  return front;
}

std::string take_word(Tokens& tokens) { return tokens.empty() ? "" : take(tokens, 1)[0].text; }

// Which branches of the open `ifdef`s are taken.
class Conditions {
 public:
  [[nodiscard]] bool active() const { return states_.empty() || states_.back() == State::taking; }
  void open(bool holds) { states_.push_back(!active() ? State::done : holds ? State::taking : State::seeking); }
  void otherwise(bool holds) {
    if (states_.empty()) return;
    State& state = states_.back();
    state = state != State::seeking ? State::done : holds ? State::taking : State::seeking;
  }
  void close() {
    if (!states_.empty()) states_.pop_back();
  }

 private:
  enum class State : u8 { seeking, taking, done };
  std::vector<State> states_;
};

}  // namespace

bool Token::is_name() const {
  return std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_' || text[0] == '\\';
}

int Token::nesting() const {
  return mentions("([{", text.substr(0, 1)) ? 1 : mentions(")]}", text.substr(0, 1)) ? -1 : 0;
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  for (Token next; !text.empty();) {
    if (const std::size_t blank = blank_length(text); blank != 0) {
      next.spaced = true;
      next.starts_line |= text[0] == '\n';
      text.remove_prefix(blank);
    } else {
      next.text = text.substr(0, token_length(text));
      text.remove_prefix(next.text.size());
      tokens.push_back(std::exchange(next, {}));
    }
  }
  return tokens;
}

Tokens take_group(Tokens& tokens) {
  int depth = 0;
  const auto last = std::ranges::find_if(tokens, [&](const Token& token) { return (depth += token.nesting()) <= 0; });
  const auto length = static_cast<std::size_t>(last - tokens.begin());
  const Tokens group = take(tokens, length + 1);
  return length == 0 ? Tokens{} : group.subspan(1, length - 1);
}

std::vector<Tokens> split_list(Tokens tokens) {
  std::vector<Tokens> items;
  while (!tokens.empty()) {
    int depth = 0;
    const auto comma = std::ranges::find_if(
        tokens, [&](const Token& token) { return (depth += token.nesting()) == 0 && token == ","; });
    items.push_back(take(tokens, comma - tokens.begin()));
    take(tokens, 1);
  }
  return items;
}

Preprocessor::Preprocessor(std::vector<fs::path> include_dirs, const std::vector<std::string>& defines)
    : include_dirs_(std::move(include_dirs)) {
  for (const std::string_view each : defines) {
    macros_[std::string(each.substr(0, each.find('=')))].body = tokenize(each.substr(past(each, "=", 0)));
  }
}

std::vector<Token> Preprocessor::read(const fs::path& file) {
  expanded_ = 0;
  expand(tokenize(read_file(file)), file, 0);
  return std::exchange(output_, {});
}

// A long token counts for as many as would take its memory, since pasting can double one again and again.
void Preprocessor::make_room(Tokens tokens, const fs::path& file, unsigned depth) {
  constexpr unsigned kDeepest = 100;
  constexpr u64 kMostExpanded = 10'000'000;
  for (const Token& token : tokens) expanded_ += 1 + token.text.size() / sizeof(Token);
  if (depth >= kDeepest || expanded_ > kMostExpanded) {
    throw InputError("{}: its macros or included files nest more than {} deep, or add more than {}", file.string(),
                     kDeepest, counted(kMostExpanded, "token"));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
void Preprocessor::expand(Tokens tokens, const fs::path& file, unsigned depth) {
  for (Conditions conditions; !tokens.empty();) {
    const Token& token = take(tokens, 1)[0];
    if (token.text[0] != '`') {
      if (conditions.active()) output_.push_back(token);
    } else if (token == "`ifdef" || token == "`ifndef") {
      conditions.open(macros_.contains(take_word(tokens)) == (token == "`ifdef"));
    } else if (token == "`elsif" || token == "`else") {
      conditions.otherwise(token == "`else" || macros_.contains(take_word(tokens)));
    } else if (token == "`endif") {
      conditions.close();
    } else if (token == "`define") {
      const Tokens line = take(tokens, std::ranges::find_if(tokens, &Token::starts_line) - tokens.begin());
      if (conditions.active()) define(line);
    } else if (!conditions.active()) {
      continue;
    } else if (token == "`undef") {
      macros_.erase(take_word(tokens));
    } else if (token == "`include" && !tokens.empty() && tokens[0].text[0] == '"') {
      include(take_word(tokens), file, depth);
    } else if (const auto macro = macros_.find(token.text.substr(1)); macro != macros_.end()) {
      expand(substitute(macro->second, tokens, file, depth), file, depth + 1);
    }
  }
}

void Preprocessor::define(Tokens line) {
  Macro& macro = macros_[take_word(line)] = {};
  macro.takes_arguments = !line.empty() && line[0] == "(" && !line[0].spaced;
  for (Tokens parameter : split_list(macro.takes_arguments ? take_group(line) : Tokens{})) {
    const std::string name = take_word(parameter);
    take(parameter, 1);
    macro.parameters.emplace_back(name, std::vector(parameter.begin(), parameter.end()));
  }
  macro.body.assign(line.begin(), line.end());
}

// NOLINTNEXTLINE(misc-no-recursion)
void Preprocessor::include(const std::string& quoted, const fs::path& file, unsigned depth) {
  std::vector<fs::path> dirs = include_dirs_;
  dirs.push_back(file.parent_path());
  for (const fs::path& dir : dirs) {
    const fs::path path = dir / quoted.substr(1, quoted.size() - 2);
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
      used_dirs_.insert(dir);
      const std::vector<Token> tokens = tokenize(read_file(path));
      make_room(tokens, path, depth);
      return expand(tokens, path, depth + 1);
    }
  }
}

std::vector<Token> Preprocessor::substitute(const Macro& macro, Tokens& rest, const fs::path& file, unsigned depth) {
  const std::vector<Tokens> arguments = split_list(macro.takes_arguments ? take_group(rest) : Tokens{});
  std::vector<Token> result;
  bool pasting = false;
  for (const Token& token : macro.body) {
    if (token == "``") {
      pasting = !result.empty() && !token.spaced;
      continue;
    }
    Tokens value(&token, 1);
    for (std::size_t i = 0; i < macro.parameters.size(); ++i) {
      if (token != macro.parameters[i].first) continue;
      value = i < arguments.size() && !arguments[i].empty() ? arguments[i] : Tokens(macro.parameters[i].second);
    }
    make_room(value, file, depth);
    const bool joins = std::exchange(pasting, false) && !token.spaced && !value.empty() &&
                       is_word(result.back().text.back()) && is_word(value[0].text[0]);
    if (joins) result.back().text += take_word(value);
    result.insert(result.end(), value.begin(), value.end());
  }
  return result;
}

}  // namespace rvscout
