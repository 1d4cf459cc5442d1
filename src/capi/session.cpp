#include "capi/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

using Feature = Session::Feature;

// For programs that we did not generate.
constexpr u64 kLongestProgram = 100'000'000;

Target playable(Target target, Session::Features features) {
  auto& banned = target.constraints.banned_knobs;
  if (!features.has(Feature::waits)) {
    for (const Knob knob : {Knob::fetch_stall, Knob::data_stall, Knob::long_stall}) banned.add(knob);
  }
  if (!features.has(Feature::interrupts)) banned.add(Knob::interrupt);
  if (!features.has(Feature::resets)) banned.add(Knob::reset);
  if (!features.has(Feature::bus_errors)) target.profile.bus_errors = 0;
  return target;
}

FieldSet all_but(FieldSet omitted) {
  FieldSet fields;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (!omitted.has(static_cast<Field>(i))) fields.add(static_cast<Field>(i));
  }
  return fields;
}

}  // namespace

Session::Parts::Parts(Session& session)
    : sampler(session.target_.profile, session.own_points_,
              [&own = session.own_hits_](HitSet& hits, std::vector<u64>& /*counts*/) {
                hits.add(own);
                own.clear();
              }),
      judge(session.target_.profile, &sampler),
      host(session.target_.profile, judge),
      tally(sampler.points(), apply_scope(session.target_.scope, sampler.points(), session.target_.rtl.top, {})),
      strategy(make_strategy(session.strategy_name_, {session.playable_.profile, session.loader_.drafter(), tally},
                             session.seed_)) {}

Session::Session(const std::string& target, std::string strategy, u64 seed, Features features)
    : features_(features),
      target_(load_target(target)),
      playable_(playable(target_, features)),
      strategy_name_(strategy.empty() ? strategy_names().front() : std::move(strategy)),
      seed_(seed) {
  if (const auto names = strategy_names(); std::ranges::count(names, strategy_name_) == 0) {
    throw InputError("there is no strategy `{}`{}", strategy_name_, suggestion(strategy_name_, names));
  }
  if (features.has_all({Feature::player, Feature::no_bus_writes})) {
    throw InputError("RVSCOUT_PLAYER needs the bus's writes, so it cannot go with RVSCOUT_NO_BUS_WRITES");
  }
}

Session::Parts& Session::parts() {
  if (!parts_) parts_ = std::make_unique<Parts>(*this);
  return *parts_;
}

Session::Parts& Session::running() {
  if (stage_ == Stage::taken_up) throw InputError("the program has not started: call rvscout_start first");
  if (stage_ != Stage::started) throw InputError("no program is running: call rvscout_next first");
  return *parts_;
}

void Session::require_open_settings() const {
  if (parts_) throw InputError("this must come before the first program, and before any question about coverage");
}

void Session::require_finished() const {
  if (stage_ == Stage::taken_up || stage_ == Stage::started) {
    throw InputError("the last program has no verdict: call rvscout_finish first");
  }
}

void Session::omit(Field field) {
  require_open_settings();
  if (FieldSet{Field::pc_rdata, Field::rd_addr, Field::rd_wdata}.has(field)) {
    throw InputError("nothing can be checked without {}", kFieldNames.at(index_of(field)));
  }
  omitted_.add(field);
}

std::size_t Session::add_point(const std::string& name) {
  require_open_settings();
  // They stand where a simulator's code coverage would, so strategies weigh them apart from our many bins.
  own_points_.push_back({"testbench", name});
  return own_points_.size() - 1;
}

void Session::next() {
  require_finished();
  Draft draft = parts().strategy->propose();
  Program bound = loader_.generator().bind(draft);
  take_up(std::move(bound), std::move(draft));
}

void Session::load(const std::string& path) {
  require_finished();
  Program loaded = loader_.load(path);
  const Schedule& schedule = loaded.schedule;
  const bool interrupts =
      schedule.wakes != 0 || std::ranges::count(schedule.cues, Cue::Kind::interrupt, &Cue::kind) != 0;
  if (interrupts && !features_.has(Feature::interrupts)) throw InputError("{}: it needs RVSCOUT_INTERRUPTS", path);
  if (!schedule.errors.empty() && !features_.has(Feature::bus_errors)) {
    throw InputError("{}: it needs RVSCOUT_BUS_ERRORS", path);
  }
  take_up(std::move(loaded), std::nullopt);
}

void Session::take_up(Program program, std::optional<Draft> draft) {
  Parts& own = parts();
  program_ = std::move(program);
  draft_ = std::move(draft);
  segments_.clear();
  own_hits_ = HitSet(own_points_.size());
  was_reset_ = false;
  own.host.choose(program_);
  own.sampler.start(program_, true);
  own.judge.start(program_, {.fields = all_but(omitted_), .bus_writes = !features_.has(Feature::no_bus_writes)},
                  {.instructions = instruction_limit(program_.schedule, kLongestProgram),
                   .idle_cycles = target_.ports.hang_cycles});
  stage_ = Stage::taken_up;
}

const Program& Session::program() const {
  if (stage_ == Stage::no_program) throw InputError("there is no program: call rvscout_next first");
  return program_;
}

const std::vector<Segment>& Session::segments() {
  // Short gaps are filled, so that a core that fetches ahead meets no undefined bytes there.
  constexpr u64 kGap = 256;
  if (segments_.empty()) segments_ = program().segments(kGap);
  return segments_;
}

Session::Verdict Session::verdict() {
  const Judge& judge = parts().judge;
  return !judge.done() ? Verdict::running : judge.has_failed() ? Verdict::failed : Verdict::passed;
}

Session::Verdict Session::start() {
  const bool again = stage_ != Stage::taken_up;
  Parts& own = again ? running() : parts();
  if (own.judge.done()) return verdict();
  own.judge.take(event::Reset{own.judge.cycles()});
  own.environment.begin(own.judge.cycles());
  if (features_.has(Feature::player)) own.environment.tick();
  lines_ = 0;
  was_reset_ = again;
  stage_ = Stage::started;
  return Verdict::running;
}

Session::Verdict Session::retire(Rvfi values, const Rvfi& unknown) {
  Parts& own = running();
  UnknownBits unknown_bits;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    values[field] &= omitted_.has(field) ? 0 : ~unknown[field];
    if (unknown[field] != 0) unknown_bits.add(field, unknown[field]);
  }
  values.cycle = cycle();
  values.fetch_waits = own.environment.fetch_waits();
  retirement_.set(values, all_but(omitted_));
  if (!unknown_bits.fields.empty()) retirement_.unknown = &unknown_bits;
  own.judge.take(retirement_);
  return verdict();
}

Session::Verdict Session::set_lines(LineSet lines) {
  Judge& judge = running().judge;
  if (features_.has(Feature::player)) throw InputError("the player drives the lines: take them from rvscout_lines");
  if (std::exchange(lines_, lines) != lines) judge.take(event::LinesChanged{cycle(), lines});
  return verdict();
}

Session::Verdict Session::fail(const std::string& title) {
  running().judge.take(event::Fault{cycle(), Failure::Kind::assertion, title});
  return verdict();
}

Session::Verdict Session::tick() {
  Parts& own = running();
  if (own.judge.done()) return verdict();
  own.judge.take(event::Clock{cycle()});
  if (features_.has(Feature::player)) own.environment.tick();
  return verdict();
}

Session::Verdict Session::finish() {
  Parts& own = stage_ == Stage::taken_up ? parts() : running();
  own.judge.take(event::End{"the testbench stopped before the program's end"});
  Outcome outcome = own.sampler.finish(own.judge.verdict(), /*is_traced=*/true);
  // Strategies divide by the cycles, which a testbench that never ticks leaves at zero.
  for (PacketOutcome& packet : outcome.packets) packet.cycles = std::max<u64>(packet.cycles, 1);
  stage_ = Stage::finished;
  ++programs_;
  failures_ += outcome.failure ? 1 : 0;
  instructions_ += outcome.instructions;
  cycles_ += outcome.cycles;
  unchecked_ += outcome.unchecked;
  for (const PacketOutcome& packet : outcome.packets) own.tally.add(packet.hits);
  if (draft_) own.strategy->observe(*draft_, outcome);
  return verdict();
}

std::string Session::failure() {
  if (stage_ == Stage::no_program) return "";
  const std::optional<Failure> failure = parts().judge.verdict().failure;
  if (!failure) return "";
  return fmt::format("{}: {}\nIn cycle {} of the program.\n{}", failure->kind_name(), failure->title, failure->cycle,
                     failure->detail);
}

bool Session::write(u64 address, unsigned bytes, Lane lane) {
  Parts& own = running();
  if (features_.has(Feature::no_bus_writes)) throw InputError("the session was opened with RVSCOUT_NO_BUS_WRITES");
  if (!features_.has(Feature::player)) {
    own.judge.take(event::BusWrite{cycle(), align_down(address, bytes), lane.data, static_cast<u8>(lane.strobe)});
    return false;
  }
  Transfer transfer{.address = address, .write = true};
  transfer.lanes[0] = lane;
  return own.environment.perform(transfer, {bytes}).error;
}

void Session::wait(bool fetch) { running().environment.wait(fetch); }

Environment& Session::player() {
  if (!features_.has(Feature::player)) throw InputError("the session was opened without RVSCOUT_PLAYER");
  return running().environment;
}

bool Session::reset_due() {
  const u64 transfers = player().transfers();
  const u64 reset_at = features_.has(Feature::resets) && !was_reset_ ? program_.schedule.reset_at : 0;
  return reset_at != 0 && transfers >= reset_at && verdict() == Verdict::running;
}

void Session::hit(std::size_t point) {
  running();
  if (point >= own_points_.size()) throw InputError("{} is not a number from rvscout_add_point", point);
  if (verdict() != Verdict::failed) own_hits_.add(point);
}

std::string Session::untested() const {
  std::string text;
  constexpr auto kPlayed = std::to_array<std::string_view>(
      {"wait states from the schedule", "interrupts and halts", "bus errors", "resets in mid-program"});
  for (std::size_t i = 0; i < kPlayed.size(); ++i) {
    if (!features_.has(static_cast<Feature>(i))) text += fmt::format("  {}\n", kPlayed.at(i));
  }
  if (features_.has(Feature::no_bus_writes)) text += "  writes on the bus\n";
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    if (omitted_.has(static_cast<Field>(i))) text += fmt::format("  rvfi_{}\n", kFieldNames.at(i));
  }
  if (unchecked_.custom_results != 0) {
    text += fmt::format("  {} of custom instructions\n", counted(unchecked_.custom_results, "result"));
  }
  if (unchecked_.csr_reads != 0) {
    text += fmt::format("  {} whose value the specification leaves to the core\n",
                        counted(unchecked_.csr_reads, "CSR read"));
  }
  for (std::size_t i = 0; i < unchecked_.waived.size(); ++i) {
    if (unchecked_.waived[i] == 0) continue;
    text += fmt::format("  {} under the waiver {}\n", counted(unchecked_.waived[i], "difference"),
                        target_.profile.waivers[i].name);
  }
  return text.empty() ? "" : "Untested or unchecked:\n" + text;
}

std::string Session::summary() {
  const auto line = [](std::string_view what, Ratio ratio) {
    if (ratio.total == 0) return std::string();
    return fmt::format("{}: {} of {} ({:.1f}%)\n", what, counted(ratio.covered), counted(ratio.total), ratio.percent());
  };
  const std::string coverage =
      line("Functional bins", tally().functional()) + line("The testbench's points", tally().code());
  return fmt::format("{}: {} passed, {} failed. {}, {}.\n{}{}", counted(programs_, "program"),
                     counted(programs_ - failures_), counted(failures_), counted(instructions_, "instruction"),
                     counted(cycles_, "cycle"), coverage, untested());
}

}  // namespace rvscout
