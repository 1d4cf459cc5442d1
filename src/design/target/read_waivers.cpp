#include <fmt/format.h>

#include <regex>

#include "check/checker/rvfi.hpp"
#include "design/target/read.hpp"

namespace rvscout {
namespace {

// As in "rd != 0", "csr == mcycle" or "bits & 0x7f == 0x73".
Condition read_condition(const Entry& entry) {
  static const std::regex pattern(R"(\s*(\w{1,20})\s*(?:&\s*(\w{1,30})\s*)?(==|!=|<=|>=|<|>)\s*(-?\w{1,30})\s*)");
  const std::string text = entry.text().substr(0, 200);
  std::smatch match;
  if (!std::regex_match(text, match, pattern))
    entry.fail(R"(expected a comparison, as in "rd != 0" or "bits & 0x7f == 0x73")");
  const auto* term = std::ranges::find(kTermNames, match.str(1));
  if (term == kTermNames.end())
    entry.fail(fmt::format("`{}` is none of: {}", match.str(1), fmt::join(kTermNames, ", ")));
  const auto number = [&](const std::string& word) -> u64 {
    if (const auto value = parse_integer(word)) return *value;
    if (const auto value = csr::parse(word)) return *value;
    entry.fail(fmt::format("`{}` is neither a number nor a CSR", word));
  };
  const std::string comparison = match[3];
  const u64 value = number(match[4]);
  const bool from_value = comparison == ">=" || comparison == "<";
  const bool to_value = comparison == "<=" || comparison == ">";
  return {static_cast<Term>(term - kTermNames.begin()), match[2].matched ? number(match[2]) : ~u64{0},
          to_value ? 0 : value, from_value ? ~u64{0} : value, comparison == "!=" || comparison.size() == 1};
}

}  // namespace

std::vector<Waiver> read_waivers(TomlSection& file, const InstructionSet& set) {
  std::vector<std::string_view> fields(kFieldNames.begin(), kFieldNames.end());
  fields.emplace_back(kInstructionCount);
  std::vector<std::string> names{"illegal"};
  names.insert(names.end(), kClassNames.begin(), kClassNames.end());
  for (const Op& op : set.ops()) names.push_back(op.name);
  std::vector<Waiver> waivers;
  for (const auto& [name, entry] : file.table("waiver").entries()) {
    if (entry.is_dropped()) continue;
    TomlSection section(entry);
    Waiver& waiver = waivers.emplace_back(Waiver{name, section.require("reason").text()});
    if (section.find("ban")) {
      section.finish();
      continue;
    }
    for (const Entry& each : section.require("instruction").list()) {
      const std::string& op = waiver.instructions.emplace_back(lower_case(each.text()));
      if (std::ranges::count(names, op) == 0)
        each.fail(fmt::format("this core has no `{}`{}", op, suggestion(op, names)));
    }
    waiver.field = fields[section.require("field").choice(fields)];
    for (const Entry& each : section.list("when")) waiver.conditions.push_back(read_condition(each));
    section.finish();
  }
  return waivers;
}

}  // namespace rvscout
