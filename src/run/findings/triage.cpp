#include "run/findings/triage.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "run/findings/shrinker.hpp"

namespace rvscout {
namespace {

// Shrinking is bounded in cycles, as no decision may read a clock. Starting a program counts too.
constexpr u64 kShrinkCycles = 2'000'000;
constexpr u64 kShortEnough = 5;
constexpr u64 kStartCycles = 100;
constexpr u64 kCrashCycles = 10'000;

}  // namespace

fs::path Triage::dir_of(std::size_t finding) { return fmt::format("{}/{}", kFolder, finding + 1); }

// Adds a try, unless the run is to stop.
bool Triage::simulate(const Draft& draft) {
  if (!pool_) pool_.emplace(simulator_, loader_, 1);
  pool_->submit(draft);
  if (!await(*pool_, pause_)) {
    pool_.reset();
    return false;
  }
  Outcome outcome = pool_->take().second;
  tries_.push_back({std::move(outcome.failure), outcome.cycles});
  ++runs_;
  return true;
}

std::optional<Failure> Triage::run(const Draft& draft) {
  if (effort_left_ != 0 && next_try_ == tries_.size() && !simulate(draft)) effort_left_ = 0;
  if (effort_left_ == 0) return std::nullopt;
  const Try& tried = tries_[next_try_++];
  const u64 cost = tried.cycles != 0 ? tried.cycles + kStartCycles : kCrashCycles;
  effort_left_ -= std::min(effort_left_, simulator_.facts().shrink_runs ? 1 : cost);
  return tried.failure;
}

bool Triage::fails_alone(const Setting& setting, const PinnedInstruction& pin, const Failure& like) {
  const Profile& profile = loader_.generator().profile();
  const Op* op = profile.set().decode(pin.bits).op;
  if (op == nullptr || !can_pin(*op) || like.symptom == Failure::kWrongOperand) return false;
  const auto failure = run(lone_draft(profile, setting, pin));
  return failure && failure->symptom == like.symptom && profile.set().decode(failure->culprit.bits).op == op;
}

Finding Triage::examine(const Draft& draft, const Failure& failure, bool alone) {
  const Profile& profile = loader_.generator().profile();
  Finding finding{.failure = failure};
  const auto fails_with = [&](const auto& is_like) {
    return [&, is_like](const Draft& candidate) {
      std::optional<Failure> again = run(candidate);
      if (!again || !is_like(*again)) return false;
      finding.failure = std::move(*again);
      return true;
    };
  };
  // A wrong operand is no fault of the instruction that reads it.
  const auto fails = fails_with([&](const Failure& again) {
    return again.title == finding.failure.title ||
           (again.symptom == failure.symptom && again.symptom == Failure::kWrongOperand);
  });
  Draft start = alone ? lone_draft(profile, draft.setting, failure.culprit) : draft;
  Shrinker shrinker(alone && fails(start) ? start : draft, loader_.generator(), fails,
                    [this] { return effort_left_ == 0; });
  if (alone) {
    finding.signature = lone_signature(
        profile, failure, [&](const PinnedInstruction& pin) { return fails_alone(draft.setting, pin, failure); });
  }
  // Most failures that are still long need their events to coincide, which each removal upsets.
  for (const unsigned chances : {0, 4, 64, 512}) {
    if (alone || (chances != 0 && loader_.load(shrinker.draft()).body_instructions <= kShortEnough)) break;
    shrinker.retime(chances);
    for (Draft before; shrinker.draft() != before;) {
      before = shrinker.draft();
      shrinker.cut();
      shrinker.calm();
      shrinker.shorten_values();
      shrinker.reroll(16 * chances);
    }
  }
  shrinker.retime(0);
  if (!alone) {
    shrinker.make_plain(fails_with([&](const Failure& again) {
      return again.symptom == failure.symptom && !fails_alone(draft.setting, again.culprit, again);
    }));
  }
  shrinker.shorten_values();
  if (!alone) finding.signature = shrunk_signature(failure, shrinker.draft());
  finding.job = shrinker.draft();
  return finding;
}

const Finding* Triage::file(Finding finding, Sighting& sighting) {
  finding.instructions = loader_.load(finding.job).body_instructions;
  auto known = std::ranges::find_if(findings_,
                                    [&](const Finding& each) { return each.signature.is_same_bug(finding.signature); });
  // An instruction that fails on its own in one place may need help in another.
  const auto explains = [&](const Finding& alone, const Finding& other) {
    const Op* op = loader_.generator().profile().set().decode(other.failure.culprit.bits).op;
    const Signature& signature = alone.signature;
    return other.signature.ops.empty() && signature.symptom == other.signature.symptom && op != nullptr &&
           signature.ops.contains(op->id) && !signature.corners[0] && !signature.corners[1];
  };
  if (known == findings_.end()) {
    known = std::ranges::find_if(
        findings_, [&](const Finding& each) { return explains(each, finding) || explains(finding, each); });
  }
  sighting.finding = known - findings_.begin();
  if (known == findings_.end()) {
    finding.dir = dir_of(findings_.size());
    return &findings_.emplace_back(std::move(finding));
  }
  if (known->signature.ops.empty() && !finding.signature.ops.empty()) known->signature = finding.signature;
  known->signature.ops.merge(finding.signature.ops);
  if (finding.instructions >= known->instructions) return nullptr;
  if (known->signature.ops.empty()) known->signature = finding.signature;
  known->job = std::move(finding.job);
  known->original = std::move(finding.original);
  known->failure = finding.failure;
  known->instructions = finding.instructions;
  return &*known;
}

const Finding* Triage::add(const Job& job, const Failure& failure, u64 cycles_before) {
  const auto began = std::chrono::steady_clock::now();
  // Each try at a simulator that is stuck would take a minute.
  const Draft* draft = failure.title == Pool::kStuck ? nullptr : std::get_if<Draft>(&job);
  effort_left_ = simulator_.facts().shrink_runs.value_or(kShrinkCycles);
  const std::string name = fmt::format("{} {} {}", cycles_before, failure.cycle, failure.title);
  if (std::exchange(tried_on_, name) != name) tries_.clear();
  next_try_ = 0;
  const bool alone = draft != nullptr && fails_alone(draft->setting, failure.culprit, failure);
  std::string look = failure.title;
  for (const u64 value : {failure.culprit.rs1_value, failure.culprit.rs2_value}) {
    if (alone) look += is_corner(value, loader_.generator().profile().isa.xlen) ? fmt::format(" {}", value) : " other";
  }
  // Another bug may look the same, so one is examined now and then.
  Sighting& sighting = sightings_[look];
  const Finding* changed = nullptr;
  if (std::has_single_bit(sighting.count + 1)) {
    Finding finding = draft != nullptr ? examine(*draft, failure, alone) : Finding{job, failure, {}, {failure.title}};
    finding.original = job;
    finding.first_cycle = cycles_before + failure.cycle;
    finding.shrink_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    changed = file(std::move(finding), sighting);
  }
  ++sighting.count;
  tries_ = std::vector<Try>();
  constexpr double kRise = 0.05;
  constexpr double kMostPressure = 0.9;
  Finding& finding = findings_[sighting.finding];
  ++finding.count;
  finding.pressure = std::min(kMostPressure, finding.pressure + kRise);
  return changed;
}

// A bug that fails programs often is mostly left out, but never wholly: another may lie behind it.
void Triage::steer(Draft& draft, Rng& rng) {
  constexpr double kDecay = 0.998;
  for (Finding& finding : findings_) {
    if (rng.unit() < (finding.pressure *= kDecay)) finding.signature.steer(draft);
  }
}

}  // namespace rvscout
