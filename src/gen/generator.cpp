#include "gen/generator.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "gen/binding.hpp"
#include "gen/stray.hpp"

namespace rvscout {
namespace {

using Binder = void (*)(Binding&, const Item&);

struct KindRule {
  Binder bind = nullptr;
  bool loops = false;  // The kind is safe inside a loop.
};

constexpr auto kRules = [] {
  std::array<KindRule, kKindCount> rules{};
  for (const Class cls : {Class::alu, Class::alu_imm, Class::upper, Class::shift, Class::mul, Class::div,
                          Class::bitmanip, Class::custom}) {
    rules[index_of(cls)] = {bind_compute, true};
  }
  for (const Class cls : {Class::load, Class::store, Class::atomic}) rules[index_of(cls)] = {bind_memory, true};
  for (const Class cls : {Class::fence, Class::system}) rules[index_of(cls)] = {bind_plain, true};
  rules[index_of(Class::branch)] = {bind_branch, true};
  rules[index_of(Class::jump)] = {bind_jump};
  rules[index_of(Class::csr)] = {bind_csr};
#define RVSCOUT_SCENARIO(name, binder, loops, needs) rules[index_of(Kind::name)] = {binder, loops};
#include "gen/scenarios.def"
#undef RVSCOUT_SCENARIO
  return rules;
}();

}  // namespace

Generator::Generator(const Profile& profile, const Constraints& constraints)
    : drafter_(profile, constraints), binding_(std::make_unique<Binding>(profile, constraints, drafter_)) {}

Generator::~Generator() = default;

const Profile& Generator::profile() const { return binding_->profile; }

std::vector<PinnedInstruction> Generator::pins_of(const Draft& draft) {
  std::vector<PinnedInstruction> ran;
  ran_ = &ran;
  bind(draft);
  ran_ = nullptr;
  return ran;
}

PinnedInstruction Generator::last_run(const Item& item, u64 steps_before) const {
  const Binding& b = *binding_;
  const Step& step = b.hart.last();
  const Op* op = step.instruction.op;
  if (b.emitter.program.schedule.steps == steps_before || op != &b.op_of(item) || !item.is(op->cls)) return {};
  if ((!can_pin(*op) && op->cls != Class::csr) || (b.loop && op->action != Action::compute)) return {};
  return {step.bits, step.rs1_value, step.rs2_value, step.loaded()};
}

const Program& Generator::bind(const Draft& draft) try {
  pins_ = draft.pins;
  u64 items = 0;
  for (const Packet& packet : draft.packets) items += packet.items.size();
  begin(draft.setting, 4 * items);
  for (const Packet& packet : draft.packets) add_packet(packet, ~u64{0});
  return finish();
} catch (const std::logic_error& error) {
  explain_stray(*binding_, error.what());
}

const Program& Generator::generate(Rng rng, u64 length) try {
  Recipe recipe = Recipe::swarm(rng);
  begin(drafter_.setting(recipe, rng), length);
  for (; binding_->emitter.program.body_instructions < length; recipe = Recipe::swarm(rng)) {
    add_packet(drafter_.packet(recipe, rng), length);
  }
  return finish();
} catch (const std::logic_error& error) {
  explain_stray(*binding_, error.what());
}

void Generator::begin(const Setting& setting, u64 size) {
  Binding& b = *binding_;
  b.setting = setting;
  b.rng = Rng(setting.seed);
  b.layout = plan_layout(b.profile, b.constraints, setting, size, b.emitter.space, b.rng);
  b.emitter.begin(b.layout.start, b.layout.bus_errors);
  b.registers.begin(b.layout.usable, b.layout.signature);
  b.data.begin(size);
  b.guarded.begin();
  b.loop.reset();
  b.calls.clear();
  b.shadows = 0;
  b.last_csr = nullptr;

  Schedule& schedule = b.emitter.program.schedule;
  schedule.seed = b.rng.next() + setting.timing;
  if (setting.interrupts) {
    schedule.acknowledge = b.layout.block.base + Layout::kAcknowledge;
    schedule.wake_line = b.rng.pick(b.profile.interrupts);
    schedule.wake_after = b.rng.between(6, 40);
  }
  emit_start(b);
  b.registers.end_item();
  b.emitter.content = Content::body;
}

void Generator::add_packet(const Packet& packet, u64 length) {
  Binding& b = *binding_;
  Program& program = b.emitter.program;
  program.schedule.cues.push_back({Cue::Kind::packet, b.emitter.cursor(), packet.stalls});
  for (const Item& item : packet.items) {
    if (program.body_instructions >= length) break;
    add_item(item);
  }
  if (b.loop) close_loop(b);
  while (!b.calls.empty()) close_call(b);
  b.registers.end_item();
  if (program.body_instructions < length) emit_packet_end(b);
}

void Generator::add_item(const Item& item) {
  Binding& b = *binding_;
  const KindRule& rule = kRules[index_of(item.kind)];
  const bool loops = rule.loops && (item.pin == 0 || b.op_of(item).action == Action::compute);
  if (b.loop && (!loops || b.loop->items_left-- == 0 || !b.emitter.reserve_in_place(b.item_room()))) {
    close_loop(b);
  }
  if (!b.loop && !b.calls.empty() && b.calls.back().items_left-- == 0) close_call(b);
  b.registers.end_item();

  b.rng = Rng(item.seed);
  const bool interrupts = item.has(Knob::interrupt) && b.setting.interrupts;
  if (interrupts) prepare_interrupt(b);
  const u64 steps_before = b.emitter.program.schedule.steps;
  if (item.pin != 0) [[unlikely]] {
    bind_pinned(b, item, pins_[item.pin - 1]);
  } else {
    rule.bind(b, item);
  }
  if (ran_ != nullptr) ran_->push_back(last_run(item, steps_before));
  if (interrupts) {
    b.rng = Rng::stream(item.seed, b.setting.timing);
    cue_interrupt(b, item);
  }
  b.registers.end_item();
}

const Program& Generator::finish() {
  Binding& b = *binding_;
  b.emitter.content = Content::frame;
  b.rng = Rng::stream(b.setting.seed, 1);
  b.registers.fold_all();
  emit_end(b);
  Program& program = b.emitter.program;
  if (b.setting.reset) program.schedule.reset_at = 1 + Rng(program.schedule.seed).below(program.schedule.steps / 2);
  if (program.schedule.wakes == 0) program.schedule.wake_line = program.schedule.wake_after = 0;
  return program;
}

Constraints portable_constraints(u64 length) {
  constexpr u64 kRam = 0x80000000;
  constexpr u64 kPage = 0x1000;
  const u64 code = align_up(kPage + 10 * length, kPage) + kPage;
  Constraints constraints;
  // The gap keeps data out of the code's segment.
  constraints.memory = {{kRam, code}, {kRam + code + kPage, 8 * kPage, kRead | kWrite}};
  constraints.self_checking = true;
  constraints.banned_knobs = {Knob::reset};
  return constraints;
}

}  // namespace rvscout
