// PMP entries, and fetches from the guarded area.
#include <algorithm>

#include "gen/binding.hpp"

namespace rvscout {
namespace {

using namespace pmpcfg;

bool try_write(Binding& b, u16 number, u64 value) {
  b.trial = b.hart.csrs();
  b.trial.write(number, value);
  return pmp_is_safe(b);
}

void write_if_safe(Binding& b, u16 number, u64 value) {
  if (try_write(b, number, value)) write_csr(b, b.basics.csrrw, number, value);
}

// The value of an entry's pmpcfg register, with its byte replaced.
u64 with_config(const Csrs& csrs, unsigned entry, u8 config) {
  const unsigned shift = csrs.pmp_config_shift(entry);
  return (csrs[csrs.pmp_config_number(entry)] & ~(u64{0xff} << shift)) | u64{config} << shift;
}

bool can_call(const Binding& b) { return b.guarded.exists() && has_bit(b.registers.spare(), b.layout.link); }

// Control comes back to the cursor, by a return or by a fault.
void call_guarded(Binding& b, u64 address, const Item& item) {
  Instruction call{b.basics.jalr, b.layout.link};
  if (!point_at(b, call, address, item)) return;
  b.registers.prepare_to_overwrite(call.rd);
  b.emitter.emit(call);
}

// A region for a new entry. If `start` is given, the region begins there.
Region choose_region(Binding& b, u8 matching, u64 start) {
  const Region area = b.layout.guarded;
  const u64 grain = b.profile.pmp_grain;
  const u64 base = start != 0 ? start : area.base + align_down(b.rng.below(area.size), grain);
  if (matching == kNa4) return {base, 4};
  if (matching == kTor) return {base, align_up(1 + b.rng.below(area.end() - base), grain)};
  const u64 smallest = std::max<u64>(8, grain);
  const u64 size = start != 0 ? smallest : smallest << b.rng.below(std::bit_width(area.size / smallest));
  return {align_down(base, size), size};
}

}  // namespace

u64 napot_address(Region region) { return (region.base | (region.size / 2 - 1)) >> 2; }

bool pmp_is_safe(const Binding& b) {
  const Layout& layout = b.layout;
  const auto unknown = [&](unsigned entry) { return b.trial.read(csr::pmpaddr0 + entry).unknown != 0; };
  const auto harmless_edge = [&](u64 edge) { return edge % 8 == 0 || layout.guarded.contains(edge); };
  bool has_background = false;
  for (const PmpRule& rule : b.trial.pmp_rules()) {
    const Region region = rule.region;
    const bool bounded_below = (rule.config & kMatching) == kTor && rule.entry != 0;
    if (unknown(rule.entry) || (bounded_below && unknown(rule.entry - 1))) return false;
    const bool allows_all = (rule.config & kAnyAccess) == kAnyAccess;
    if (rule.entry == layout.background_entry) {
      has_background = allows_all && region.contains(layout.background.base, layout.background.size);
    }
    const bool inside = region.size == 0 || layout.guarded.contains(region.base, region.size);
    const bool open = allows_all && harmless_edge(region.base) && harmless_edge(region.end());
    if (rule.entry < layout.background_entry && !inside && !open) return false;
  }
  return has_background;
}

void bind_pmp(Binding& b, const Item& item) {
  const PmpSubject subject = PmpSubject::unpack(item.subject);
  const unsigned entry = subject.entry;
  if (entry == b.layout.background_entry || !b.guarded.exists()) return;
  enter_machine_mode(b);
  const Csrs& csrs = b.hart.csrs();
  const u16 number = csrs.pmp_config_number(entry);

  // Sometimes the write runs just ahead of the code that it protects, which was fetched already.
  const bool ahead = item.has(Knob::guarded) && can_call(b) && b.rng.one_in(2);
  const u64 routine = ahead ? b.guarded.routine_address(std::max(8U, b.profile.pmp_grain), b.rng) : 0;
  const u8 config = subject.config | (ahead && b.rng.one_in(3) ? kLock : 0);
  const u8 matching = config & kMatching;
  const Region region = choose_region(b, matching, routine != 0 ? routine + 4 : 0);

  if ((csrs.pmp_config(entry) & kMatching) != kOff) write_if_safe(b, number, with_config(csrs, entry, kOff));
  if (matching == kTor && entry != 0) write_if_safe(b, csr::pmpaddr0 + entry - 1, region.base >> 2);
  const u64 top = matching == kTor ? region.end() : region.base;
  write_if_safe(b, csr::pmpaddr0 + entry, matching == kNapot ? napot_address(region) : top >> 2);

  const u64 value = with_config(csrs, entry, config);
  if (routine == 0) return write_if_safe(b, number, value);
  if (!try_write(b, number, value)) return;
  b.registers.hold(b.layout.link);
  b.guarded.write_routine(routine, {b.basics.csrrw, 0, b.registers.load(~0U, value, b.rng), 0, number});
  call_guarded(b, routine, item);
}

void bind_guarded_fetch(Binding& b, const Item& item) {
  if (can_call(b)) call_guarded(b, b.guarded.code_address(b.rng), item);
}

}  // namespace rvscout
