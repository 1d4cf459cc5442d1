// `init`: a target file for the user's core.
#include "design/attach/init.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "design/attach/file_list.hpp"

namespace rvscout {

int init_command(InitArguments arguments) {
  Rtl& rtl = arguments.rtl;
  const fs::path path = arguments.out.empty() ? rtl.top + ".toml" : arguments.out;
  if (fs::exists(path) && !arguments.overwrite)
    throw InputError("{} exists already: choose another --out, or pass --overwrite", path.string());
  const std::vector<std::string> named = std::exchange(rtl.files, {});
  for (const std::string& list : arguments.lists) read_file_list(list, fs::current_path(), rtl);
  for (const std::string& list : arguments.relative_lists) read_file_list(list, fs::absolute(list).parent_path(), rtl);
  rtl.files.insert(rtl.files.end(), named.begin(), named.end());
  if (rtl.files.empty()) throw InputError("name the core's source files, or a list of them with -f");
  for (const auto* inputs : {&rtl.files, &arguments.lists, &arguments.relative_lists}) {
    for (const std::string& input : *inputs) {
      if (std::error_code absent; fs::equivalent(path, input, absent)) {
        throw InputError("{}: this is one of the core's files. Choose another --out.", path.string());
      }
    }
  }
  for (const std::string& each : rtl.parameters) {
    if (each.find('=') == std::string::npos) throw InputError("-G {}: expected NAME=VALUE", each);
  }
  std::ranges::sort(rtl.parameters);
  std::map<std::string, u64> ties;
  for (const std::string& each : arguments.ties) {
    const auto sides = split(each, "=");
    const auto value = sides.size() == 2 ? parse_integer(sides[1]) : std::nullopt;
    if (!value) throw InputError("--tie {}: expected PORT=NUMBER", each);
    ties[std::string(sides[0])] = *value;
  }

  const Proposal proposal =
      propose_target(rtl, path, ties, arguments.isa.empty() ? std::nullopt : std::optional(Isa::parse(arguments.isa)));
  write_file(path, proposal.text);
  if (!proposal.missing.empty()) {
    throw InputError("wrote {}, but could not work out everything. Please fill in: {}", path.string(),
                     fmt::join(proposal.missing, "; "));
  }
  if (!proposal.suspects.empty()) fmt::print("Suspected bugs:\n  {}\n", fmt::join(proposal.suspects, "\n  "));
  fmt::print("Wrote {0}. Confirm the values that are marked as probed, and then: rvscout run {0}\n", path.string());
  return kClean;
}

}  // namespace rvscout
