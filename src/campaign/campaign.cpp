#include "campaign/campaign.hpp"

#include <fmt/core.h>

#include "probe/diagnosis.hpp"
#include "program/formats.hpp"
#include "strategy/strategy.hpp"

namespace rvscout {
namespace {

bool spent(const Budget& budget, const Totals& totals) {
  return (budget.programs && totals.programs >= *budget.programs) ||
         (budget.cycles && totals.cycles >= *budget.cycles) || (budget.seconds && totals.seconds >= *budget.seconds);
}

}  // namespace

Campaign::Campaign(const Target& target, Options options)
    : target_(target),
      options_(std::move(options)),
      loader_(target),
      built_(build_model(target.rtl, options_.testbench.exact_counts)),
      model_(built_),
      testbench_(target, model_, options_.testbench),
      tally_(testbench_.points(), apply_scope(target.scope, testbench_.points(), target.rtl.top, built_.root)) {
  unchecked_.waived.resize(target.profile.waivers.size());
}

void Campaign::search(const Search& search, const Listener& listener) {
  const auto strategy = make_strategy(search.strategy, {target_.profile.set(), loader_.drafter(), tally_}, search.seed);
  const u64 most = search.budget.programs.value_or(~u64{0});
  Pool pool(testbench_, loader_, std::min<u64>({options_.jobs, search.window, most}));
  for (u64 proposed = 0; !spent(search.budget, totals_);) {
    for (; pool.in_flight() < search.window && proposed < most; ++proposed) pool.submit(strategy->propose());
    const auto [job, outcome] = pool.take();
    count(job, outcome);
    strategy->observe(std::get<Draft>(job), outcome);
    if (!listener(job, outcome)) break;
  }
}

void Campaign::validate(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) loader_.load(path);
}

void Campaign::check(const std::vector<std::string>& paths, const Listener& listener) {
  Pool pool(testbench_, loader_, std::min<u64>(options_.jobs, paths.size()));
  for (auto next = paths.begin(); totals_.programs < paths.size();) {
    while (next != paths.end() && pool.in_flight() < std::size_t{16} * options_.jobs) pool.submit(*next++);
    const auto [job, outcome] = pool.take();
    count(job, outcome);
    if (!listener(job, outcome)) break;
  }
}

void Campaign::count(const Job& job, const Outcome& outcome) {
  // A built-in target is known to be right, and so is an RTL assertion. Probing runs in this
  // process, so a model that has crashed or stuck is left alone.
  const bool may_be_miswired = outcome.failure && outcome.cycles != 0 &&
                               outcome.failure->kind != Failure::Kind::crash &&
                               outcome.failure->kind != Failure::Kind::assertion;
  if (may_be_miswired && totals_.programs == 0 && !target_.built_in) diagnose(target_, model_);
  if (outcome.failure) add_finding(job, *outcome.failure);
  u32 fresh = 0;
  for (const PacketOutcome& packet : outcome.packets) fresh += tally_.add(packet.hits);
  tally_.add_exact(outcome.counts);
  unchecked_ += outcome.unchecked;
  totals_ = {totals_.programs + 1,
             totals_.cycles + outcome.cycles,
             totals_.instructions + outcome.instructions,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(),
             tally_.code().covered,
             tally_.functional().covered};
  if (fresh != 0) curve_.push_back(totals_);
}

void Campaign::add_finding(const Job& job, const Failure& failure) {
  const auto known =
      std::ranges::find(findings_, failure.title, [](const Finding& each) { return each.failure.title; });
  if (known != findings_.end()) {
    ++known->count;
    return;
  }
  const Program& program = loader_.load(job);
  findings_.push_back({failure, fmt::format("findings/{}", findings_.size() + 1), 1, program.body_instructions,
                       totals_.cycles + failure.cycle});
  const fs::path dir = options_.out / findings_.back().dir;
  const std::string* path = std::get_if<std::string>(&job);
  write_file(dir / "finding.txt", fmt::format("{}: {}\nIn cycle {} of {}.\n\n{}", failure.kind_name(), failure.title,
                                              failure.cycle, path != nullptr ? *path : "program.elf", failure.detail));
  if (path != nullptr) return write_file(dir / "program.elf", read_file(*path));
  for (const FileFormat format : {FileFormat::elf, FileFormat::assembly}) {
    write_program(program, target_.profile.set(), format, dir / "program");
  }
}

}  // namespace rvscout
