#include "remembered.hpp"

#include <fmt/format.h>

#include <cereal/types/map.hpp>

#include "base/error.hpp"
#include "jobs/message.hpp"

namespace rvscout {
namespace {

using Values = std::map<std::string, std::string>;

// The results depend on these.
void for_each_fixed(RunArguments& arguments, const auto& visit) {
  Search& search = arguments.search;
  visit("--strategy", search.strategy);
  visit("--seed", search.seed);
  visit("--window", search.window);
  visit("--whole-programs", search.whole_programs);
  visit("--program-cycles", search.program_cycles);
  visit("--from", arguments.from);
  visit("--baseline", arguments.run.baselines);
  visit("--exact-counts", arguments.run.simulator.exact_counts);
  visit("--spike", arguments.run.simulator.against_spike);
  visit("--simulator", arguments.target.simulator);
  visit("--save-programs", arguments.save_programs);
}

void for_each_limit(Budget& budget, const auto& visit) {
  visit("--programs", budget.programs);
  visit("--cycles", budget.cycles);
  visit("--time", budget.seconds);
  visit("--fail-fast", budget.until_finding);
}

// The target and its sources may move, as their contents are what is compared.
void for_each_free(RunArguments& arguments, const auto& visit) {
  visit("target", arguments.target.name);
  visit("--source-dir", arguments.target.source_dir);
  visit("--launcher", arguments.run.cluster.launcher);
  visit("--batch", arguments.run.cluster.batch);
  visit("--no-diagnosis", arguments.run.simulator.diagnoses);
  visit("--fail-under", arguments.fail_under);
  visit("--checkpoint-every", arguments.checkpoint_seconds);
  visit("--jobs", arguments.run.jobs);
}

// So that they mean the same from any folder.
void settle_paths(RunArguments& arguments) {
  const auto settle = [](std::string& path) {
    if (!path.empty()) path = (fs::weakly_canonical(fs::absolute(path)) / "").parent_path();
  };
  settle(arguments.from);
  settle(arguments.save_programs);
  std::ranges::for_each(arguments.run.baselines, settle);
  if (fs::is_regular_file(arguments.target.simulator)) settle(arguments.target.simulator);
}

// Empty for an option that was left out.
std::string shown(bool /*flag*/) { return ""; }
std::string shown(const std::optional<u64>& number) { return number ? std::to_string(*number) : ""; }
std::string shown(const std::vector<std::string>& words) { return fmt::format("{}", fmt::join(words, ", ")); }
std::string shown(const auto& value) { return fmt::to_string(value); }

}  // namespace

std::string remember_options(RunArguments arguments) {
  Values values;
  const auto remember = [&](const char* name, const auto& field) { values[name] = to_bytes(field); };
  settle_paths(arguments);
  for_each_fixed(arguments, remember);
  for_each_limit(arguments.run.budget, remember);
  for_each_free(arguments, remember);
  if (!arguments.given.contains("--jobs")) values.erase("--jobs");  // the default follows the machine
  return to_bytes(values);
}

void recall_options(const std::string& remembered, RunArguments& arguments) {
  Values values;
  from_bytes(remembered, values);
  const auto recall = [&](const char* name, auto& field) {
    if (values.contains(name) && arguments.given.insert(name).second) from_bytes(values.at(name), field);
  };
  settle_paths(arguments);
  for_each_fixed(arguments, [&](const char* name, auto& field) {
    const auto asked = field;
    from_bytes(values.at(name), field);
    if (!arguments.given.contains(name) || asked == field) return;
    const std::string had = shown(field);
    throw InputError("{}: the run that is to be resumed has {}. Leave the option out, or start another run.", name,
                     had.empty() ? "no such option" : fmt::format("`{}`", had));
  });
  // A new budget replaces all of the old one.
  if (arguments.run.budget.is_open()) for_each_limit(arguments.run.budget, recall);
  for_each_free(arguments, recall);
}

}  // namespace rvscout
