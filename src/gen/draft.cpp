#include "gen/draft.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"

namespace rvscout {
namespace {

// The dice of one operand, in the order of their bits. Where several dice of the register's choice, or
// several of its value, come up together, the last of them wins.
enum OperandDie : u8 { kFresh, kRecent, kSame, kZero, kSmall, kCorner, kBackToBack };

// An item's dice, which are all thrown at once. A die is a random byte, and it comes up if it is below
// its knob's odds. Eight dice make a word. The twists take as many words as they need, and then each
// operand takes one.
class Dice {
 public:
  enum Word : u8 { kFirstSource = Twists::kBytes, kSecondSource, kDestination };
  static constexpr std::size_t kWords = align_up(kDestination + 1, 2);  // Vector instructions take two at a time.
  using Throw = std::array<u8, kWords>;  // Each word gives a byte, with one bit for each of its dice.

  explicit Dice(const Recipe& recipe) {
    std::copy_n(recipe.knobs.begin(), kTwistCount, odds_.begin());
    for (const Word operand : {kFirstSource, kSecondSource, kDestination}) {
      Odds* odds = &odds_[std::size_t{8} * operand];
      odds[kFresh] = recipe[Knob::fresh];
      odds[kRecent] = recipe[operand == kDestination ? Knob::overwrite : Knob::dependent];
      odds[kSame] = recipe[Knob::same];
      odds[kZero] = recipe[Knob::zero];
      odds[kSmall] = recipe[Knob::small];
      odds[kCorner] = recipe[Knob::corner];
      odds[kBackToBack] = recipe[Knob::back_to_back];
    }
  }

  Throw roll(Rng& rng) const {
    using Bytes = std::array<u8, 8 * kWords>;
    using Words = std::array<u64, kWords>;
    Words words;
    for (u64& word : words) word = rng.next();
    auto bytes = std::bit_cast<Bytes>(words);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = std::min<u8>(bytes[i], 254) < odds_[i] ? 1 : 0;
    Throw result;
    std::ranges::transform(std::bit_cast<Words>(bytes), result.begin(), pack_flags);
    return result;
  }

 private:
  std::array<Odds, 8 * kWords> odds_{};
};

// The operand that each throw of the dice before kBackToBack gives.
constexpr auto kOperands = [] {
  using Choice = OperandDraft::Choice;
  std::array<OperandDraft, bit(kBackToBack)> all{};
  for (unsigned dice = 0; dice < all.size(); ++dice) {
    if (has_bit(dice, kFresh)) all[dice].choice = Choice::fresh;
    if (has_bit(dice, kRecent)) all[dice].choice = Choice::recent;
    if (has_bit(dice, kSame)) all[dice].choice = Choice::same;
    if (has_bit(dice, kZero)) all[dice].choice = Choice::zero;
    if (has_bit(dice, kSmall)) all[dice].value = ValueKind::small;
    if (has_bit(dice, kCorner)) all[dice].value = ValueKind::corner;
  }
  return all;
}();

// The low two bits of `random` give the distance, and the high four give the corner.
OperandDraft draft_operand(u8 dice, u8 random) {
  OperandDraft operand = kOperands[dice % kOperands.size()];
  const unsigned unless_back_to_back = (dice >> kBackToBack) - 1;  // This mask avoids a branch.
  operand.distance = 1 + (random & 3 & unless_back_to_back);
  operand.corner = random >> 4;
  return operand;
}

// Whether a scenario that names no op can be offered.
bool target_has(const Profile& profile, Needs needs) {
  const bool guards = profile.pmp_entries > 1 || (profile.bus_errors & kFetch) != 0;
  switch (needs) {
    case Needs::nothing: return true;
    // With an extension that we do not model, we cannot tell what is illegal.
    case Needs::illegal_traps: return profile.traps_illegal() && profile.isa.untested.empty();
    case Needs::pmp: return profile.pmp_entries > 1;
    case Needs::fetch_faults: return profile.machine_mode && guards;
    case Needs::debug_mode: return profile.debug.has_value();
    case Needs::zifencei: return profile.isa.has(Ext::zifencei);
    case Needs::ops: break;
  }
  return false;
}

bool has_hints(const Op& op) {
  const bool any_rd = op.rd.mask == 31 && (op.reserved_if_zero & kRd) == 0;
  return op.action == Action::fence || (op.action == Action::compute && (any_rd || op.hint_if_imm_zero));
}

Kind home_of(const Op& op) {
  if (op.action == Action::mret) return Kind::mode;
  return op.action == Action::wfi ? Kind::wait : kind_of(op.cls);
}

}  // namespace

Draft Draft::followed_by(const Draft& other) const {
  Draft both = *this;
  for (Packet packet : other.packets) {
    for (Item& item : packet.items) item.pin += item.pin != 0 ? pins.size() : 0;
    both.packets.push_back(std::move(packet));
  }
  both.pins.insert(both.pins.end(), other.pins.begin(), other.pins.end());
  return both;
}

void Drafter::Choices::add(const Op& op) {
  all.push_back(op.id);
  by_size[op.compressed() ? 1 : 0].push_back(op.id);
}

Drafter::Drafter(const Profile& profile, const Constraints& constraints)
    : subjects_(profile, constraints), banned_knobs_(constraints.banned_knobs) {
  if (profile.interrupts.empty()) banned_knobs_.add(Knob::interrupt);
  // An NMI overwrites mtval, which a signature takes in.
  if (!profile.nmi_cause || !offers(Knob::interrupt) || constraints.self_checking) banned_knobs_.add(Knob::nmi);
  const auto banned = [&](std::string_view name) { return std::ranges::count(constraints.banned_ops, name) != 0; };
  for (const Op& op : profile.set().ops()) {
    const bool usable = profile.can_run(op) && !banned(op.name) && (offers(Knob::compressed) || !op.compressed());
    allowed_.push_back(usable && constraints.weights[index_of(home_of(op))] > 0);
    if (usable) ops_[index_of(home_of(op))].add(op);
    if (allowed_.back() && has_hints(op)) ops_[index_of(Kind::hint)].all.push_back(op.id);
    if (usable && op.cls == Class::jump && op.rd.present()) ops_[index_of(Kind::call)].add(op);
  }
  const float heaviest = *std::ranges::max_element(constraints.weights);
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    const bool exists =
        has_op(kind) ? !ops(kind).empty() : target_has(profile, kScenarios.at(kind - kClassCount).needs);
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

Stalls Drafter::stalls(const Recipe& recipe, Rng& rng) const {
  const auto odds = [&](Knob knob) { return offers(knob) ? recipe[knob] : Odds{0}; };
  const i64 longest = rng.chance(odds(Knob::long_stall)) ? rng.between(4, 24) : rng.between(1, 3);
  return {odds(Knob::fetch_stall), odds(Knob::data_stall), static_cast<u8>(longest)};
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
  static_assert(kKindCount < 128, "each kind adds up to 2^24 to a sum that must fit in 31 bits");
  std::array<i32, align_up(kKindCount, 8)> cumulative{};
  cumulative.fill(std::numeric_limits<i32>::max());
  for (const u32 floor : {0, 1}) {  // A recipe that gives no weight to any kind on offer gets an even mix.
    i32 total = 0;
    for (std::size_t kind = 0; kind < kKindCount; ++kind) {
      cumulative[kind] = total += scale_[kind] * (allowed.weights[kind] + floor);
    }
    if (total != 0) break;
  }

  Packet packet{std::vector<Item>(kPacketItems), stalls(recipe, rng)};
  const u64 favourite = rng.next();
  const Dice dice(allowed);
  for (Item& item : packet.items) {
    item.seed = rng.next();
    const auto draw = static_cast<i32>(rng.below(cumulative[kKindCount - 1]));
    i32 below = 0;
    for (const i32 sum : cumulative) below += sum <= draw ? 1 : 0;
    item.kind = static_cast<Kind>(below);
    const Dice::Throw thrown = dice.roll(rng);
    const u64 random = rng.next();
    std::copy_n(thrown.begin(), Twists::kBytes, item.twists.bytes.begin());
    item.op = choose_op(item, favourite, rng);
    item.a = draft_operand(thrown[Dice::kFirstSource], random);
    item.b = draft_operand(thrown[Dice::kSecondSource], random >> 8);
    item.d = draft_operand(thrown[Dice::kDestination], random >> 16);
    item.source = static_cast<Class>((random >> 24) % kClassCount);
    item.line = subjects_.line(random >> 32);
    item.subject = subjects_.draw(item.kind, item.has(Knob::compressed), rng);
  }
  return packet;
}

}  // namespace rvscout
