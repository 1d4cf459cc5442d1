// The rules that say which functional bins a target has, and their names.
#include <fmt/core.h>

#include <algorithm>

#include "coverage/functional/functional.hpp"

namespace rvscout {
namespace {

using namespace axis;

constexpr std::array<std::string_view, kValues> kValueNames{"0", "1", "-1", "min", "max", "positive", "negative"};

std::string_view class_name(std::size_t cls) { return cls == kNoClass ? "none" : kClassNames.at(cls); }
std::string_view mode_name(std::size_t user) { return user != 0 ? "user" : "machine"; }

// Whether the core runs some op of this class that has the property.
template <class Property>
bool has_op(const Profile& profile, std::size_t cls, Property&& property) {
  return std::ranges::any_of(profile.set().ops(), [&](const Op& op) {
    return index_of(op.cls) == cls && profile.can_run(op) && property(op);
  });
}

bool has_class(const Profile& profile, std::size_t cls) {
  return cls == kNoClass ? profile.traps_illegal() : has_op(profile, cls, [](const Op&) { return true; });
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

std::string operands_bin(const Profile& profile, const Cross<3>::Place& place) {
  constexpr std::array<std::string_view, 6> kSourceNames{"", "rs1", "rs2", "imm", "loaded", "stored"};
  const Op& op = profile.set().ops()[place[0]];
  if (!profile.can_run(op)) return "";
  std::string name = op.name;
  for (std::size_t i = 0; i < 2; ++i) {
    const Source source = sources(op).at(i);
    const std::size_t value = place.at(i + 1);
    if (source == Source::none ? value != 0 : source == Source::imm && !immediate_can_be(op, value)) return "";
    if (source != Source::none) name += fmt::format(" {}={}", kSourceNames.at(index_of(source)), kValueNames.at(value));
  }
  return name;
}

std::string hazard_bin(const Profile& profile, const Cross<4>::Place& place) {
  constexpr std::array<std::string_view, kHazards> kNames{"read-rs1", "read-rs2", "overwrite"};
  const std::array<RegField Format::*, kHazards> fields{&Format::rs1, &Format::rs2, &Format::rd};
  const auto uses = [&](const Op& op) {
    // Without machine mode, CSRs are only read.
    return (op.*fields.at(place[0])).present() &&
           (op.cls != Class::csr || profile.machine_mode || place[0] == kOverwrite);
  };
  if (!has_op(profile, place[2], [](const Op& op) { return op.rd.present(); }) || !has_op(profile, place[3], uses)) {
    return "";
  }
  return fmt::format("{} distance={} {} then {}", kNames.at(place[0]), place[1] + 1, class_name(place[2]),
                     class_name(place[3]));
}

std::string branch_bin(const Profile& profile, const Cross<3>::Place& place) {
  const Op& op = profile.set().ops()[place[0]];
  if (op.cls != Class::branch && (op.cls != Class::jump || place[2] == 0)) return "";
  return fmt::format("{} {} {}", op.name, place[1] != 0 ? "backward" : "forward",
                     place[2] != 0 ? "taken" : "not-taken");
}

bool misaligned_atomics_trap(const Profile& profile) {
  return profile.machine_mode && profile.misaligned == Misaligned::trap;
}

std::string alignment_bin(const Profile& profile, const Cross<2>::Place& place) {
  const Op& op = profile.set().ops()[place[0]];
  if (op.bytes == 0) return "";
  const bool any_offset = op.is_atomic() ? misaligned_atomics_trap(profile) : profile.tests_misaligned();
  return place[1] % op.bytes == 0 || any_offset ? fmt::format("{} offset={}", op.name, place[1]) : "";
}

std::string placement_bin(const Profile& profile, const Cross<3>::Place& place) {
  const bool exists = has_op(profile, place[0], [&](const Op& op) { return op.compressed() == (place[1] != 0); });
  if (!exists || !profile.isa.has(Ext::c)) return "";
  return fmt::format("{} {}-bit on a {}", class_name(place[0]), place[1] != 0 ? 16 : 32,
                     place[2] != 0 ? "half-word" : "word");
}

bool can_raise(const Profile& profile, Cause cause, bool user, std::size_t cls) {
  const auto is = [&](Class wanted) { return cls == index_of(wanted); };
  const auto faults = [&](Access access) { return profile.pmp_entries > 1 || (profile.bus_errors & access) != 0; };
  const bool misaligned_traps = profile.misaligned == Misaligned::trap;
  if (cause == Cause::fetch_fault) return cls == kNoClass && faults(kFetch);
  if (!has_class(profile, cls)) return false;
  switch (cause) {
    case Cause::fetch_misaligned: return profile.tests_misaligned_jumps() && (is(Class::branch) || is(Class::jump));
    case Cause::illegal_instruction:
      return profile.traps_illegal() &&
             (cls == kNoClass || is(Class::csr) || ((user || profile.debug) && is(Class::system)));
    case Cause::breakpoint: return is(Class::system);
    case Cause::load_misaligned: return misaligned_traps && (is(Class::load) || is(Class::atomic));
    case Cause::store_misaligned: return misaligned_traps && (is(Class::store) || is(Class::atomic));
    case Cause::load_fault: return faults(kRead) && (is(Class::load) || is(Class::atomic));
    case Cause::store_fault: return faults(kWrite) && (is(Class::store) || is(Class::atomic));
    case Cause::user_ecall: return user && is(Class::system);
    case Cause::machine_ecall: return !user && is(Class::system);
    default: return false;
  }
}

std::string trap_bin(const Profile& profile, const Cross<3>::Place& place) {
  const auto cause = static_cast<Cause>(place[0]);
  if (!has_mode(profile, place[1]) || !can_raise(profile, cause, place[1] != 0, place[2])) return "";
  return fmt::format("{} {} {}", cause_name(cause), mode_name(place[1]), class_name(place[2]));
}

std::string interrupt_bin(const Profile& profile, const Cross<3>::Place& place) {
  const bool exists = has_bit(profile.interrupt_mask(), place[0]) || (place[0] == kNmiLine && profile.nmi_cause);
  if (!exists || !has_mode(profile, place[1]) || !has_class(profile, place[2])) {
    return "";
  }
  return fmt::format("{} {} {}", interrupt_name(place[0]), mode_name(place[1]), class_name(place[2]));
}

std::string halt_bin(const Profile& profile, const Cross<3>::Place& place) {
  constexpr std::array<std::string_view, 5> kNames{"", "", "trigger", "request", "step"};
  if (!profile.debug || kNames.at(place[0]).empty() ||
      (place[0] == index_of(HaltCause::trigger) && !profile.debug->trigger) || !has_mode(profile, place[1]) ||
      !has_class(profile, place[2])) {
    return "";
  }
  return fmt::format("{} {} {}", kNames.at(place[0]), mode_name(place[1]), class_name(place[2]));
}

std::string csr_bin(const Profile& profile, const Cross<2>::Place& place) {
  constexpr std::array<std::string_view, kCsrOps> kNames{"csrrw", "csrrs", "csrrc", "csrrwi", "csrrsi", "csrrci"};
  const CsrSpec& spec = profile.csrs()[place[0]];
  const Op* op = profile.set().find(kNames.at(place[1]));
  if (op == nullptr || !profile.can_run(*op) || spec.use == CsrUse::none) return "";
  const bool write_traps = profile.traps_illegal() && (csr::is_read_only(spec.number) || profile.user_mode);
  if (op->action == Action::csr_write && spec.use != CsrUse::write && !write_traps) return "";
  return fmt::format("{} {}", csr::name(spec.number), op->name);
}

std::string protection_bin(const Profile& profile, const Cross<5>::Place& place) {
  constexpr std::array<std::string_view, 4> kMatchings{"no-entry", "tor", "na4", "napot"};
  constexpr std::array<std::string_view, 8> kPermissions{"---", "r--", "", "rw-", "--x", "r-x", "", "rwx"};
  constexpr std::array<std::string_view, 3> kAccesses{"read", "write", "fetch"};
  const auto config = static_cast<u8>(place[0] << 3 | place[1] | place[2] << 7);
  const u8 matching = config & pmpcfg::kMatching;
  if (profile.pmp_entries == 0 || !has_mode(profile, place[4]) || kPermissions.at(place[1]).empty() ||
      (matching == pmpcfg::kOff && config != 0) || (matching == pmpcfg::kNa4 && profile.pmp_grain > 4)) {
    return "";
  }
  const bool allowed =
      pmp_allows(config, static_cast<Access>(1U << place[3]), place[4] != 0 ? Mode::user : Mode::machine);
  const std::string entry =
      config == 0 ? "" : fmt::format(" {}{}", kPermissions.at(place[1]), place[2] != 0 ? " locked" : "");
  return fmt::format("{}{} {} {} {}", kMatchings.at(place[0]), entry, mode_name(place[4]), kAccesses.at(place[3]),
                     allowed ? "allowed" : "refused");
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
      trap("trap", {kCauses, 2, kClassCount + 1}, points, std::bind_front(trap_bin, std::cref(profile))),
      interrupt("interrupt", {32, 2, kClassCount + 1}, points, std::bind_front(interrupt_bin, std::cref(profile))),
      halt("halt", {5, 2, kClassCount + 1}, points, std::bind_front(halt_bin, std::cref(profile))),
      csr("csr", {profile.csrs().size(), kCsrOps}, points, std::bind_front(csr_bin, std::cref(profile))),
      protection("pmp", {4, 8, 2, 3, 2}, points, std::bind_front(protection_bin, std::cref(profile))) {}

}  // namespace rvscout
