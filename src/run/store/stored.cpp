// The programs and the model that a run keeps, and what becomes of them on another target.
#include <fmt/core.h>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "design/target/target.hpp"
#include "jobs/message.hpp"
#include "run/store/released_model.hpp"
#include "run/store/store.hpp"

namespace rvscout {
namespace {

// Any change to drafts, to their binding or to the target shows in what a long draft becomes.
std::string identify_generator(JobLoader& loader) {
  Rng rng(1);
  const Job job = loader.drafter().program([&] { return Recipe::swarm(rng); }, rng);
  const Program& program = loader.load(job);
  return digest(to_bytes(sizeof(Item), program.bytes, to_text(program.schedule)));
}

std::string features_of(const Drafter& drafter) {
  std::string names;
  for (std::size_t kind = kClassCount; kind < kKindCount; ++kind) {
    if (drafter.offers(kind)) (names += kind_name(kind)) += ' ';
  }
  for (std::size_t knob = 0; knob < kKnobCount; ++knob) {
    if (drafter.offers(static_cast<Knob>(knob))) (names += kKnobs.at(knob).name) += ' ';
  }
  return names;
}

// The target's file may be gone, or may no longer be valid.
std::optional<Target> try_to_load(const TargetName& name) try { return load_target(name); } catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

SavedModel Stored::model_for(const Profile& profile) const {
  if (!model_lacks_names) return model;
  const std::optional<Target> own = try_to_load(target);
  return name_released_model(model, std::array{own ? &own->profile : &profile, &profile});
}

StoredProgram StoredProgram::of(const Job& job, JobLoader& loader, const Isa& isa) {
  const Draft* draft = std::get_if<Draft>(&job);
  return {to_elf(loader.load(job), isa), draft != nullptr ? to_bytes(*draft) : ""};
}

void Stored::identify(JobLoader& loader) {
  generator = identify_generator(loader);
  features = features_of(loader.drafter());
}

std::vector<Job> Stored::jobs(JobLoader& loader) const {
  // A program's bytes do not show which scenarios and knobs made them.
  const std::string offered = " " + features_of(loader.drafter());
  for (const std::string_view name : split(features, " ")) {
    if (!mentions(offered, fmt::format(" {} ", name))) return {};
  }
  const bool same_generator = generator == identify_generator(loader);
  std::vector<Job> all;
  for (const StoredProgram& kept : programs) {
    Program program = parse_elf(kept.elf, fmt::format("a program in {}", kStoreFile));
    if (!loader.suits(program)) continue;
    Draft draft;
    if (same_generator && !kept.draft.empty()) from_bytes(kept.draft, draft);
    const bool same = !draft.packets.empty() && loader.load(draft).schedule == program.schedule;
    all.push_back(same ? Job(std::move(draft)) : Job(std::move(program)));
  }
  return all;
}

}  // namespace rvscout
