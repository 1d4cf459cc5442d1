#include "run/findings/shrinker.hpp"

#include <algorithm>
#include <utility>

namespace rvscout {
namespace {

// Tries to remove stretches of `most`, then of half that, and so on, from the end back.
template <class Size, class Remove>
void halve(std::size_t most, const Size& size, const Remove& remove) {
  for (std::size_t length = most; length > 0; length /= 2) {
    for (std::size_t end = size(); end > 0;) {
      const std::size_t first = end - std::min(end, length);
      if (length == 1 || end - first > length / 2) remove(first, end);
      end = first;
    }
  }
}

template <class List>
void erase_range(List& list, std::size_t first, std::size_t end) {
  list.erase(list.begin() + first, list.begin() + end);
}

void set_pin(Draft& draft, Item& item, const PinnedInstruction& pin) {
  draft.pins.push_back(pin);
  item.pin = draft.pins.size();
}

}  // namespace

// With other timing, and with some items' remaining choices made afresh.
Draft Shrinker::varied(Draft draft) {
  draft.setting.timing = rng_.next();
  const u64 one_in = u64{2} << rng_.below(4);
  for (Packet& packet : draft.packets) {
    for (Item& item : packet.items) item.seed = rng_.one_in(one_in) ? rng_.next() : item.seed;
  }
  return draft;
}

void Shrinker::reroll(unsigned times) {
  for (u64 size = generator_.bind(draft_).body_instructions; times > 0 && !spent_(); --times) {
    Draft other = varied(draft_);
    const u64 smaller = generator_.bind(other).body_instructions;
    if (smaller >= size || !test_(other)) continue;
    draft_ = std::move(other);
    size = smaller;
  }
}

bool Shrinker::attempt(const std::function<void(Draft&)>& change) {
  if (spent_()) return false;
  Draft candidate = draft_;
  change(candidate);
  if (candidate == draft_) return false;
  bool holds = test_(candidate);
  const u64 size = holds || chances_ == 0 ? 0 : generator_.bind(draft_).body_instructions;
  for (unsigned chance = 0; !holds; ++chance) {
    if (chance == chances_ || spent_()) return false;
    Draft other = varied(candidate);
    holds = generator_.bind(other).body_instructions < size && test_(other);
    if (holds) candidate = std::move(other);
  }
  draft_ = std::move(candidate);
  return true;
}

void Shrinker::for_each_item(const std::function<void(std::size_t, std::size_t)>& visit) {
  for (std::size_t packet = 0; packet < draft_.packets.size(); ++packet) {
    for (std::size_t index = 0; index < draft_.packets[packet].items.size(); ++index) visit(packet, index);
  }
}

void Shrinker::pin() {
  constexpr std::size_t kOneByOne = 24;
  const std::vector<PinnedInstruction> pins = generator_.pins_of(draft_);
  const auto pin_some = [&](Draft& draft, const auto& wanted) {
    std::size_t number = 0;
    for (Packet& packet : draft.packets) {
      for (Item& item : packet.items) {
        const PinnedInstruction& pin = pins[number];
        if (!wanted(number++, item) || pin.bits == 0 || item.pin != 0) continue;
        if (item.is(Class::csr)) {
          item.subject = pin.bits >> 20;
          item.clear(Knob::alias);
        } else {
          set_pin(draft, item, pin);
        }
      }
    }
  };
  if (attempt([&](Draft& draft) { pin_some(draft, [](std::size_t, const Item&) { return true; }); })) return;
  // Pinning an access moves it, and drops the instructions that delivered its address.
  attempt([&](Draft& draft) {
    pin_some(draft, [](std::size_t, const Item& item) { return !item.is(Class::load) && !item.is(Class::store); });
  });
  for (std::size_t i = 0; i < pins.size() && pins.size() <= kOneByOne; ++i) {
    attempt([&](Draft& draft) { pin_some(draft, [&](std::size_t number, const Item&) { return number == i; }); });
  }
}

void Shrinker::drop_packets() {
  halve(
      std::bit_floor(draft_.packets.size()), [&] { return draft_.packets.size(); },
      [&](std::size_t first, std::size_t end) {
        if (end - first < draft_.packets.size()) attempt([&](Draft& draft) { erase_range(draft.packets, first, end); });
      });
}

void Shrinker::drop_items(std::size_t most) {
  for (std::size_t packet = draft_.packets.size(); packet-- > 0;) {
    halve(
        most, [&] { return draft_.packets[packet].items.size(); },
        [&](std::size_t first, std::size_t end) {
          attempt([&](Draft& draft) { erase_range(draft.packets[packet].items, first, end); });
        });
  }
}

void Shrinker::cut() {
  drop_packets();
  const std::size_t pins = draft_.pins.size();
  pin();
  if (draft_.pins.size() != pins) drop_packets();
  drop_items(Drafter::kPacketItems);
}

void Shrinker::calm() {
  for (bool Setting::*flag : {&Setting::reset, &Setting::nested, &Setting::far, &Setting::nmi, &Setting::vectored}) {
    attempt([&](Draft& draft) { draft.setting.*flag = false; });
  }
  for (std::size_t i = 0; i < draft_.packets.size(); ++i) {
    if (attempt([&](Draft& draft) { draft.packets[i].stalls = {}; })) continue;
    attempt([&](Draft& draft) { draft.packets[i].stalls.fetch = 0; });
    attempt([&](Draft& draft) { draft.packets[i].stalls.data = 0; });
  }
  for_each_item([&](std::size_t packet, std::size_t index) {
    const auto change = [&](const auto& edit) {
      return attempt([&](Draft& draft) { edit(draft.packets[packet].items[index]); });
    };
    change([](Item& item) { item.clear(Knob::interrupt); });
    if (draft_.packets[packet].items[index].pin != 0) return;
    for (const Knob knob :
         {Knob::far, Knob::step, Knob::trigger, Knob::aimed, Knob::stride, Knob::guarded, Knob::misaligned}) {
      change([&](Item& item) { item.clear(knob); });
    }
    for (OperandDraft Item::*operand : {&Item::a, &Item::b}) {
      change([&](Item& item) { item.*operand = {OperandDraft::Choice::zero}; });
      if ((draft_.packets[packet].items[index].*operand).choice == OperandDraft::Choice::zero) continue;
      change([&](Item& item) { item.*operand = {OperandDraft::Choice::fresh, ValueKind::small}; });
    }
  });
}

// Zero and the other corners are left out, as they might be the trigger of another bug.
void Shrinker::shorten_values() {
  const InstructionSet& set = generator_.profile().set();
  const unsigned xlen = set.isa().xlen;
  for_each_item([&](std::size_t packet, std::size_t index) {
    const u32 number = draft_.packets[packet].items[index].pin;
    if (number == 0) return;
    const bool has_address = set.decode(draft_.pins[number - 1].bits).op->bytes != 0;
    for (u64 PinnedInstruction::*operand : {&PinnedInstruction::rs1_value, &PinnedInstruction::rs2_value}) {
      const i64 value = sign_extend(draft_.pins[number - 1].*operand, xlen);
      const i64 low = sign_extend(value, 12);
      const i64 high = sign_extend(value, 32) & ~0xfff;
      if (value == low || value == high || (has_address && operand == &PinnedInstruction::rs1_value)) continue;
      for (const i64 simpler : {value & 0x7f, low, value >> (xlen - 12), high}) {
        const u64 bits = simpler & set.isa().mask();
        if (!is_corner(bits, xlen) && attempt([&](Draft& draft) { draft.pins[number - 1].*operand = bits; })) break;
      }
    }
  });
}

void Shrinker::make_plain(const Test& test) {
  const InstructionSet& set = generator_.profile().set();
  const std::vector<PinnedInstruction> pins = generator_.pins_of(draft_);
  const Test usual = std::exchange(test_, test);
  std::size_t number = 0;
  for_each_item([&](std::size_t packet, std::size_t index) {
    PinnedInstruction pin = pins[number++];
    if (is_plain(draft_.packets[packet].items[index].kind)) return;
    const Instruction was = set.decode(pin.bits);
    const Instruction plain{set.find("add"), was.rd, was.rs1, was.rs2};
    pin.bits = plain.encode();
    attempt([&](Draft& draft) {
      Item& item = draft.packets[packet].items[index];
      item.kind = kind_of(Class::alu);
      item.op = plain.op->id;
      set_pin(draft, item, pin);
    });
  });
  test_ = usual;
}

}  // namespace rvscout
