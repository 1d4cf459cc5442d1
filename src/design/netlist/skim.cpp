#include "design/netlist/skim.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

bool is_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '\''; }

// What the parenthesis at the start of the text holds, as far as the text goes.
std::string_view enclosed(std::string_view text) {
  std::size_t end = 0;
  for (int depth = 0; end < text.size(); ++end) {
    depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
    if (depth == 0) break;
  }
  return text.substr(1, end - 1);
}

void skim_assignment(std::string_view line, Skim& skim) {
  const std::size_t equals = line.find('=');
  if (equals == kAbsent || !line.ends_with(';')) return;
  const std::vector<std::string_view> targets = identifiers(line.substr(0, equals));
  std::vector<std::string_view> inputs = identifiers(line.substr(equals));
  std::erase(inputs, "default");
  if (targets.size() != 2) return;
  if (inputs.empty()) skim.constants.insert(targets[1]);
  if (inputs.size() == 1) skim.copies[inputs[0]].push_back(targets[1]);
}

// A parenthesis after `.name` holds a port's net. After another name, it may open an instance's ports.
void skim_connections(std::string_view line, std::string_view& instance, Skim& skim) {
  for (std::size_t open = 0; (open = line.find('(', open)) != kAbsent; ++open) {
    const std::string_view before = line.substr(0, line.substr(0, open).find_last_not_of(" \t") + 1);
    const std::size_t start = std::find_if_not(before.rbegin(), before.rend(), is_word).base() - before.begin();
    const std::string_view name = before.substr(start);
    const std::size_t next = line.find_first_not_of(" \t", open + 1);
    if (start == 0 || before[start - 1] != '.') {
      if (next == kAbsent || line[next] == '.') instance = name;
      continue;
    }
    const std::string_view net = enclosed(line.substr(open));
    const std::vector<std::string_view> names = identifiers(net);
    if (!trimmed(net).empty() && names.size() <= 1)
      skim.instances[instance][name].push_back(names.empty() ? "" : names[0]);
    open += net.size();
  }
}

void skim_parameter(std::string_view line, Skim& skim) {
  const std::size_t equals = std::min(line.find('='), line.size() - 1);
  const std::string_view value = line.substr(equals + 1);
  skim.parameters.emplace(identifiers(line.substr(0, equals)).back(),
                          trimmed(value.substr(0, value.find_first_of(",;"))));
}

}  // namespace

std::vector<std::string_view> identifiers(std::string_view text) {
  std::vector<std::string_view> names;
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::find_if_not(text.begin() + at, text.end(), is_word) - text.begin();
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
    const bool is_name = std::isalpha(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_';
    if (is_name && depth == 0 && (at == 0 || text[at - 1] != '.')) names.push_back(text.substr(at, end - at));
    at = std::max(end, at + 1);
  }
  return names;
}

Skim::Skim(std::string_view text) {
  std::string_view instance;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view whole = text.substr(start, end - start);
    const std::string_view line = trimmed(lines.emplace_back(whole.substr(0, whole.find("//"))));
    if (line.starts_with("assign ")) skim_assignment(line, *this);
    if (line.starts_with("parameter ")) skim_parameter(line, *this);
    skim_connections(line, instance, *this);
  }
}

std::vector<std::string_view> Skim::clauses(std::size_t line) const {
  const std::string_view text = line < lines.size() ? lines[line] : "";
  const std::size_t at = std::min(text.find("if ("), text.find("if("));
  if (at == kAbsent) return {};
  const std::string_view condition = enclosed(text.substr(text.find('(', at)));
  if (mentions(condition, "||")) return {condition};
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (std::size_t end = 0; end < condition.size(); ++end) {
    if (condition[end] == '(') end += enclosed(condition.substr(end)).size();
    if (!condition.substr(end).starts_with("&&")) continue;
    parts.push_back(trimmed(condition.substr(start, end - start)));
    start = ++end + 1;
  }
  parts.push_back(trimmed(condition.substr(start)));
  return parts;
}

std::size_t Skim::block_end(std::size_t line) const {
  const auto indent = [&](std::size_t at) { return lines[at].find_first_not_of(" \t\r"); };
  std::size_t end = line + 1;
  while (end < lines.size() && indent(end) > indent(line)) ++end;
  return end;
}

}  // namespace rvscout
