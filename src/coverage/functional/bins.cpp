// The rules that say which functional bins a target has, and their names. A target has every bin
// that some program could hit, whether or not the generator makes such programs.
#include <fmt/core.h>

#include <algorithm>

#include "coverage/functional/functional.hpp"

namespace rvscout {
namespace {

using namespace axis;

constexpr std::array<std::string_view, kValues> kValueNames{"0", "1", "-1", "min", "max", "positive", "negative"};

std::string_view class_name(std::size_t cls) { return cls == kNoClass ? "none" : kClassNames.at(cls); }
std::string_view mode_name(std::size_t user) { return user != 0 ? "user" : "machine"; }

// Whether the op can ever complete, or in the case of `ecall` and `ebreak` do what it is for.
bool can_execute(const Profile& profile, const Op& op) {
  if (op.action == Action::mret) return profile.machine_mode;
  // Without machine mode there are only counters, which cannot be written.
  if (op.cls == Class::csr) return profile.machine_mode || (!profile.csrs().empty() && op.action != Action::csr_write);
  return true;
}

// How far an op, or something that needs one, can be reached.
enum class Reach : u8 { never, directed, generated };

Reach reach_of(const Profile& profile, const Op& op) {
  return !can_execute(profile, op) ? Reach::never : profile.can_run(op) ? Reach::generated : Reach::directed;
}
Reach directed_unless(bool is_generated) { return is_generated ? Reach::generated : Reach::directed; }

BinRule bin(Reach reach, std::string name) {
  return reach == Reach::never ? BinRule{} : BinRule{std::move(name), reach == Reach::generated};
}

// The best among the ops of this class that have the property.
template <class Property>
Reach reach_of(const Profile& profile, std::size_t cls, Property&& property) {
  Reach best = Reach::never;
  for (const Op& op : profile.set().ops()) {
    if (index_of(op.cls) == cls && property(op)) best = std::max(best, reach_of(profile, op));
  }
  return best;
}

Reach reach_of_class(const Profile& profile, std::size_t cls) {
  return cls == kNoClass ? directed_unless(profile.traps_illegal())
                         : reach_of(profile, cls, [](const Op&) { return true; });
}

bool has_mode(const Profile& profile, std::size_t user) { return user != 0 ? profile.user_mode : profile.machine_mode; }

bool immediate_can_be(const Op& op, std::size_t value) {
  const i64 steps = op.imm.max() / op.imm.step();
  switch (value) {
    case kZero: return op.imm_may_be_zero();
    case kOne: return true;
    case kMax: return steps > 1;
    case kPositive: return steps > 2;
    default: return op.imm.min() < 0;
  }
}

BinRule operands_bin(const Profile& profile, const Cross<3>::Place& place) {
  constexpr std::array<std::string_view, 6> kSourceNames{"", "rs1", "rs2", "imm", "loaded", "stored"};
  const Op& op = profile.set().ops()[place[0]];
  std::string name = op.name;
  for (std::size_t i = 0; i < 2; ++i) {
    const Source source = sources(op).at(i);
    const std::size_t value = place.at(i + 1);
    if (source == Source::none ? value != 0 : source == Source::imm && !immediate_can_be(op, value)) return {};
    if (source != Source::none) name += fmt::format(" {}={}", kSourceNames.at(index_of(source)), kValueNames.at(value));
  }
  return bin(reach_of(profile, op), name);
}

BinRule hazard_bin(const Profile& profile, const Cross<4>::Place& place) {
  constexpr std::array<std::string_view, kHazards> kNames{"read-rs1", "read-rs2", "overwrite"};
  const std::array<RegField Format::*, kHazards> fields{&Format::rs1, &Format::rs2, &Format::rd};
  const auto uses = [&](const Op& op) {
    // Without machine mode, CSRs are only read.
    return (op.*fields.at(place[0])).present() &&
           (op.cls != Class::csr || profile.machine_mode || place[0] == kOverwrite);
  };
  const Reach producer = reach_of(profile, place[2], [](const Op& op) { return op.rd.present(); });
  return bin(std::min(producer, reach_of(profile, place[3], uses)),
             fmt::format("{} distance={} {} then {}", kNames.at(place[0]), place[1] + 1, class_name(place[2]),
                         class_name(place[3])));
}

BinRule branch_bin(const Profile& profile, const Cross<3>::Place& place) {
  const Op& op = profile.set().ops()[place[0]];
  if (op.cls != Class::branch && (op.cls != Class::jump || place[2] == 0)) return {};
  return {
      fmt::format("{} {} {}", op.name, place[1] != 0 ? "backward" : "forward", place[2] != 0 ? "taken" : "not-taken")};
}

bool misaligned_atomics_trap(const Profile& profile) {
  return profile.machine_mode && profile.misaligned == Misaligned::trap;
}

BinRule alignment_bin(const Profile& profile, const Cross<2>::Place& place) {
  const Op& op = profile.set().ops()[place[0]];
  if (op.bytes == 0) return {};
  const bool any_offset = op.is_atomic() ? misaligned_atomics_trap(profile) : profile.tests_misaligned();
  return {fmt::format("{} offset={}", op.name, place[1]), place[1] % op.bytes == 0 || any_offset};
}

BinRule placement_bin(const Profile& profile, const Cross<3>::Place& place) {
  if (!profile.isa.has(Ext::c)) return {};
  return bin(reach_of(profile, place[0], [&](const Op& op) { return op.compressed() == (place[1] != 0); }),
             fmt::format("{} {}-bit on a {}", class_name(place[0]), place[1] != 0 ? 16 : 32,
                         place[2] != 0 ? "half-word" : "word"));
}

// The generator keeps one entry of the PMP for itself, so it needs a second to refuse anything.
Reach reach_of_fault(const Profile& profile, Access access) {
  if (profile.pmp_entries > 1 || (profile.bus_errors & access) != 0) return Reach::generated;
  return profile.pmp_entries == 1 ? Reach::directed : Reach::never;
}

Reach reach_of_trap(const Profile& profile, Cause cause, bool user, std::size_t cls) {
  const auto is = [&](Class wanted) { return cls == index_of(wanted); };
  const auto only_if = [](bool possible, Reach reach = Reach::generated) { return possible ? reach : Reach::never; };
  const Reach misaligned = profile.misaligned == Misaligned::trap
                               ? Reach::generated
                               : only_if(profile.misaligned == Misaligned::unknown, Reach::directed);
  // Where other accesses may be misaligned, an atomic one faults.
  const Reach misaligned_atomic = only_if(is(Class::atomic) && misaligned == Reach::never, Reach::directed);
  const bool loads = is(Class::load) || is(Class::atomic);
  const bool stores = is(Class::store) || is(Class::atomic);
  switch (cause) {
    case Cause::fetch_misaligned:
      return only_if(profile.tests_misaligned_jumps() && (is(Class::branch) || is(Class::jump)));
    case Cause::fetch_fault: return only_if(cls == kNoClass, reach_of_fault(profile, kFetch));
    case Cause::illegal_instruction:
      return only_if(profile.traps_illegal() &&
                     (cls == kNoClass || is(Class::csr) || ((user || profile.debug) && is(Class::system))));
    case Cause::breakpoint: return only_if(is(Class::system));
    case Cause::load_misaligned: return only_if(loads, misaligned);
    case Cause::store_misaligned: return only_if(stores, misaligned);
    case Cause::load_fault: return std::max(only_if(loads, reach_of_fault(profile, kRead)), misaligned_atomic);
    case Cause::store_fault: return std::max(only_if(stores, reach_of_fault(profile, kWrite)), misaligned_atomic);
    case Cause::user_ecall: return only_if(user && is(Class::system));
    case Cause::machine_ecall: return only_if(!user && is(Class::system));
    default: return Reach::never;
  }
}

BinRule trap_bin(const Profile& profile, const Cross<3>::Place& place) {
  const auto cause = static_cast<Cause>(place[0]);
  const Reach instruction = cause == Cause::fetch_fault ? Reach::generated : reach_of_class(profile, place[2]);
  const Reach reach = std::min(instruction, reach_of_trap(profile, cause, place[1] != 0, place[2]));
  if (reach == Reach::never || !has_mode(profile, place[1])) return {};
  return bin(reach, fmt::format("{} {} {}", cause_name(cause), mode_name(place[1]), class_name(place[2])));
}

BinRule interrupt_bin(const Profile& profile, const Cross<3>::Place& place) {
  const unsigned line = line_at(place[0]);
  const bool exists = line == kNmiLine ? profile.nmi_cause.has_value() : has_bit(profile.interrupt_mask(), line);
  if (!exists || !has_mode(profile, place[1])) return {};
  return bin(reach_of_class(profile, place[2]),
             fmt::format("{} {} {}", interrupt_name(line), mode_name(place[1]), class_name(place[2])));
}

BinRule halt_bin(const Profile& profile, const Cross<3>::Place& place) {
  constexpr std::array<std::string_view, 5> kNames{"", "", "trigger", "request", "step"};
  if (!profile.debug || kNames.at(place[0]).empty() ||
      (place[0] == index_of(HaltCause::trigger) && !profile.debug->trigger) || !has_mode(profile, place[1])) {
    return {};
  }
  return bin(reach_of_class(profile, place[2]),
             fmt::format("{} {} {}", kNames.at(place[0]), mode_name(place[1]), class_name(place[2])));
}

// An access counts even if it traps.
BinRule csr_bin(const Profile& profile, const Cross<2>::Place& place) {
  constexpr std::array<std::string_view, kCsrOps> kNames{"csrrw", "csrrs", "csrrc", "csrrwi", "csrrsi", "csrrci"};
  const CsrSpec& spec = profile.csrs()[place[0]];
  const Op* op = profile.set().find(kNames.at(place[1]));
  if (op == nullptr) return {};
  const bool write_traps = profile.traps_illegal() && (csr::is_read_only(spec.number) || profile.user_mode);
  const bool is_made = op->action == Action::csr_write ? spec.use == CsrUse::write || write_traps : true;
  return bin(std::min(reach_of(profile, *op), directed_unless(is_made && spec.use != CsrUse::none)),
             fmt::format("{} {}", csr::name(spec.number), op->name));
}

BinRule protection_bin(const Profile& profile, const Cross<5>::Place& place) {
  constexpr std::array<std::string_view, 4> kMatchings{"no-entry", "tor", "na4", "napot"};
  constexpr std::array<std::string_view, 8> kPermissions{"---", "r--", "", "rw-", "--x", "r-x", "", "rwx"};
  constexpr std::array<std::string_view, 3> kAccesses{"read", "write", "fetch"};
  const auto config = static_cast<u8>(place[0] << 3 | place[1] | place[2] << 7);
  const u8 matching = config & pmpcfg::kMatching;
  if (profile.pmp_entries == 0 || !has_mode(profile, place[4]) || kPermissions.at(place[1]).empty() ||
      (matching == pmpcfg::kOff && config != 0) || (matching == pmpcfg::kNa4 && profile.pmp_grain > 4)) {
    return {};
  }
  const bool allowed =
      pmp_allows(config, static_cast<Access>(1U << place[3]), place[4] != 0 ? Mode::user : Mode::machine);
  const std::string entry =
      config == 0 ? "" : fmt::format(" {}{}", kPermissions.at(place[1]), place[2] != 0 ? " locked" : "");
  return {fmt::format("{}{} {} {} {}", kMatchings.at(place[0]), entry, mode_name(place[4]), kAccesses.at(place[3]),
                      allowed ? "allowed" : "refused")};
}

}  // namespace

Bins::Bins(const Profile& profile, std::vector<Point>& points)
    : operands("operands", {profile.set().ops().size(), kValues, kValues}, points,
               std::bind_front(operands_bin, std::cref(profile))),
      hazard("hazard", {kHazards, kDistances, kClassCount, kClassCount}, points,
             std::bind_front(hazard_bin, std::cref(profile))),
      branch("branch", {profile.set().ops().size(), 2, 2}, points, std::bind_front(branch_bin, std::cref(profile))),
      alignment("alignment", {profile.set().ops().size(), profile.isa.xlen / 8}, points,
                std::bind_front(alignment_bin, std::cref(profile))),
      placement("placement", {kClassCount, 2, 2}, points, std::bind_front(placement_bin, std::cref(profile))),
      trap("trap", {kCauseCount, 2, kClassCount + 1}, points, std::bind_front(trap_bin, std::cref(profile))),
      interrupt("interrupt", {32, 2, kClassCount + 1}, points, std::bind_front(interrupt_bin, std::cref(profile))),
      halt("halt", {5, 2, kClassCount + 1}, points, std::bind_front(halt_bin, std::cref(profile))),
      csr("csr", {profile.csrs().size(), kCsrOps}, points, std::bind_front(csr_bin, std::cref(profile))),
      protection("pmp", {4, 8, 2, 3, 2}, points, std::bind_front(protection_bin, std::cref(profile))) {}

}  // namespace rvscout
