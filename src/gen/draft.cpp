#include "gen/draft.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"

namespace rvscout {
namespace {

// Hands out the bytes of random words, as most choices need no more than one.
class Dice {
 public:
  explicit Dice(Rng& rng) : rng_(rng) {}
  void refill() { bits_ = rng_.next(); }
  // At most eight times after each refill.
  unsigned byte() { return std::exchange(bits_, bits_ >> 8) & 0xff; }
  bool roll(Odds odds) { return byte() < odds + (odds >> 7U); }

 private:
  Rng& rng_;
  u64 bits_ = 0;
};

OperandDraft draft_operand(const Recipe& recipe, Knob reuse, Dice& dice) {
  using Choice = OperandDraft::Choice;
  // Later choices win. Every die is thrown, which leaves no branch to mispredict.
  dice.refill();
  OperandDraft operand;
  operand.choice = dice.roll(recipe[Knob::fresh]) ? Choice::fresh : operand.choice;
  operand.choice = dice.roll(recipe[reuse]) ? Choice::recent : operand.choice;
  operand.choice = dice.roll(recipe[Knob::same]) ? Choice::same : operand.choice;
  operand.choice = dice.roll(recipe[Knob::zero]) ? Choice::zero : operand.choice;
  operand.value = dice.roll(recipe[Knob::small]) ? ValueKind::small : operand.value;
  operand.value = dice.roll(recipe[Knob::corner]) ? ValueKind::corner : operand.value;
  const unsigned distance = 1 + dice.byte() % 4;
  operand.distance = dice.roll(recipe[Knob::back_to_back]) ? 1 : distance;
  return operand;
}

bool target_has(const Profile& profile, Kind scenario) {
  const bool guards = profile.pmp_entries > 1 || (profile.bus_errors & kFetch) != 0;
  switch (scenario) {
    // With an extension that we do not model, we cannot tell what is illegal.
    case Kind::illegal: return profile.traps_illegal() && profile.isa.untested.empty();
    case Kind::pmp: return profile.pmp_entries > 1;
    case Kind::guarded_fetch: return profile.machine_mode && guards;
    case Kind::halt: return profile.debug.has_value();
    case Kind::self_modify: return profile.isa.has(Ext::zifencei);
    default: return scenario == Kind::loop || scenario == Kind::hint;
  }
}

Kind home_of(const Op& op) {
  if (op.action == Action::mret) return Kind::mode;
  return op.action == Action::wfi ? Kind::wait : kind_of(op.cls);
}

}  // namespace

void Drafter::Choices::add(const Op& op) {
  all.push_back(op.id);
  by_size[op.compressed() ? 1 : 0].push_back(op.id);
}

Drafter::Drafter(const Profile& profile, const Constraints& constraints) : banned_knobs_(constraints.banned_knobs) {
  if (profile.interrupts.empty()) banned_knobs_.add(Knob::interrupt);
  // An NMI overwrites mtval, which a signature takes in.
  if (!profile.nmi_cause || !offers(Knob::interrupt) || constraints.self_checking) banned_knobs_.add(Knob::nmi);
  const auto banned = [&](std::string_view name) { return std::ranges::count(constraints.banned_ops, name) != 0; };
  for (const Op& op : profile.set().ops()) {
    const bool usable = profile.can_run(op) && !banned(op.name) && (offers(Knob::compressed) || !op.compressed());
    allowed_.push_back(usable && constraints.weights[index_of(home_of(op))] > 0);
    if (usable) ops_[index_of(home_of(op))].add(op);
    if (usable && op.cls == Class::jump && op.rd.present()) ops_[index_of(Kind::call)].add(op);
  }
  const float heaviest = *std::ranges::max_element(constraints.weights);
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    const bool exists = !ops(kind).empty() || (kind >= kClassCount && target_has(profile, static_cast<Kind>(kind)));
    const float weight = constraints.weights[kind];
    scale_[kind] = exists && weight > 0 ? static_cast<u32>(std::ceil(weight / heaviest * 65536)) : 0;
  }
  if (!offers(Knob::interrupt)) scale_[index_of(Kind::wait)] = scale_[index_of(Kind::halt)] = 0;
  if (banned("fence.i")) scale_[index_of(Kind::self_modify)] = 0;
  // `ecall` is the way back from user mode.
  if (banned("ecall")) banned_knobs_.add(Knob::user);
  if (std::all_of(scale_.begin(), scale_.begin() + kClassCount, [](u32 scale) { return scale == 0; })) {
    throw InputError("the weights and bans leave no class of instruction to generate");
  }
}

Recipe Drafter::constrained(Recipe recipe) const {
  for (std::size_t i = 0; i < kKnobCount; ++i) {
    if (!offers(static_cast<Knob>(i))) recipe.knobs[i] = 0;
  }
  return recipe;
}

Setting Drafter::setting(const Recipe& recipe, Rng& rng) const {
  const Recipe allowed = constrained(recipe);
  const bool nmi = rng.chance(allowed[Knob::nmi]);
  return {.seed = rng.next(),
          .far = rng.chance(allowed[Knob::far]),
          .vectored = rng.chance(allowed[Knob::vectored]),
          .nested = rng.chance(allowed[Knob::nested]),
          .nmi = nmi,
          .halts = !nmi && offers(index_of(Kind::halt)),
          .reset = rng.chance(allowed[Knob::reset]),
          .interrupts = offers(Knob::interrupt)};
}

u16 Drafter::choose_op(const Item& item, u64 favourite, Rng& rng) const {
  const Choices& choices = ops_[index_of(item.kind)];
  if (choices.all.empty()) return 0;
  const std::vector<u16>& sized = choices.by_size[item.has(Knob::compressed) ? 1 : 0];
  const std::vector<u16>& from = sized.empty() ? choices.all : sized;
  const u64 draw = rng.next();
  const u64 fraction = item.has(Knob::focus) ? std::rotl(favourite, 2 * static_cast<int>(item.kind)) : draw;
  return from[(fraction >> 32) * from.size() >> 32];
}

Packet Drafter::packet(const Recipe& recipe, Rng& rng) const {
  const Recipe allowed = constrained(recipe);
  std::array<u32, kKindCount> cumulative{};
  for (const u32 floor : {0, 1}) {  // a recipe that weighs nothing on offer gets an even mix
    u32 total = 0;
    for (std::size_t kind = 0; kind < kKindCount; ++kind) {
      cumulative[kind] = total += scale_[kind] * (allowed.weights[kind] + floor);
    }
    if (total != 0) break;
  }

  Packet packet{std::vector<Item>(kPacketItems), {allowed[Knob::fetch_stall], allowed[Knob::data_stall]}};
  packet.stalls.longest = rng.chance(allowed[Knob::long_stall]) ? rng.between(4, 24) : rng.between(1, 3);
  const u64 favourite = rng.next();
  Dice dice(rng);
  for (Item& item : packet.items) {
    item.seed = rng.next();
    const auto draw = static_cast<u32>(rng.below(cumulative.back()));
    item.kind = static_cast<Kind>(std::ranges::count_if(cumulative, [&](u32 sum) { return sum <= draw; }));
    for (std::size_t knob = 0; knob <= index_of(Knob::focus); ++knob) {
      if (knob % 8 == 0) dice.refill();
      item.twists |= (dice.roll(allowed.knobs[knob]) ? 1U : 0U) << knob;
    }
    item.op = choose_op(item, favourite, rng);
    item.a = draft_operand(allowed, Knob::dependent, dice);
    item.b = draft_operand(allowed, Knob::dependent, dice);
    item.d = draft_operand(allowed, Knob::overwrite, dice);
  }
  return packet;
}

}  // namespace rvscout
