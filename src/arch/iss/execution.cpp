#include "arch/iss/execution.hpp"

#include <algorithm>

namespace rvscout {
namespace {

Cause misalignment_of(Access kind) { return kind == kWrite ? Cause::store_misaligned : Cause::load_misaligned; }
Cause fault_of(Access kind) { return kind == kWrite ? Cause::store_fault : Cause::load_fault; }

}  // namespace

bool Execution::jump(u64 target) {
  step_.taken = true;
  step_.target = target & hart_.mask_;
  if ((target & (profile().isa.alignment() - 1)) != 0) {
    raise(Cause::fetch_misaligned, step_.target);
    return false;
  }
  step_.next_pc = step_.target;
  return true;
}

void Execution::leave_debug_mode() {
  step_.next_pc = csrs()[csr::dpc];
  hart_.mode_ = csrs().resume();
}

std::optional<u64> Execution::load(u64 address, u8 size) {
  MemoryAccess& access = begin_access(kRead, address, size, 0);
  if (!is_allowed(access)) return std::nullopt;
  read(access);
  return access.data;
}

bool Execution::store(u64 address, u8 size, u64 value) {
  MemoryAccess& access = begin_access(kWrite, address, size, value);
  if (!is_allowed(access)) return false;
  write(access, access.physical, 0, size);
  return true;
}

bool Execution::probe_store(u64 address, u8 size) { return is_allowed(begin_access(kWrite, address, size, 0)); }

// It needs the permissions of a store, and any failure is a store's.
std::optional<u64> Execution::modify(u64 address, u8 size, u64 (*operation)(u64, u64), u64 operand) {
  MemoryAccess& loaded = begin_access(kWrite, address, size, 0);
  if (!is_allowed(loaded)) return std::nullopt;
  if (hart_.translation_.bus_fails(loaded.physical, size, kRead)) {
    raise(Cause::store_fault, loaded.address);
    return std::nullopt;
  }
  MemoryAccess& stored = step_.accesses.add(loaded);
  loaded.kind = kRead;
  read(loaded);
  stored.data = operation(loaded.data, operand);
  write(stored, stored.physical, 0, size);
  return loaded.data;
}

MemoryAccess& Execution::begin_access(Access kind, u64 address, u8 size, u64 data) {
  return step_.accesses.add(
      {.address = address & hart_.mask_, .data = data & low_mask(8 * size), .size = size, .kind = kind});
}

// A core may make a misaligned access in two parts, one in each word. Nothing if it traps instead.
std::optional<unsigned> Execution::size_of_first_part(const MemoryAccess& access) {
  if ((access.address & (access.size - 1)) == 0) [[likely]]
    return access.size;
  const Misaligned policy = profile().misaligned;
  const bool always_traps = policy == Misaligned::trap || policy == Misaligned::unknown;
  if (always_traps || step_.instruction.op->is_atomic()) {
    raise(always_traps ? misalignment_of(access.kind) : fault_of(access.kind), access.address);
    return std::nullopt;
  }
  const unsigned word = profile().isa.xlen / 8;
  return policy == Misaligned::whole ? access.size : std::min<unsigned>(access.size, word - access.address % word);
}

// If only one part of a store is refused, the other may still be written.
bool Execution::is_allowed(MemoryAccess& access) {
  const std::optional<unsigned> first_size = size_of_first_part(access);
  if (!first_size) return false;
  access.reached_pmp = true;
  access.mode = data_mode();
  const auto translate = [&](u64 address, unsigned size) {
    const Translation::Result result = hart_.translation_.translate(csrs(), address, size, access.kind, access.mode);
    access.pmp_config = result.pmp_config;
    return result;
  };
  const Translation::Result first = translate(access.address, *first_size);
  access.physical = first.physical;
  const unsigned second_size = access.size - *first_size;
  if (first.allowed && second_size == 0) return true;

  const u64 second_address = (access.address + *first_size) & hart_.mask_;
  const bool tries_second = second_size != 0 && (first.allowed || profile().misaligned == Misaligned::split_both);
  const Translation::Result second = tries_second ? translate(second_address, second_size) : Translation::Result{};
  if (first.allowed && second.allowed) return true;
  if (access.kind == kWrite && first.allowed) write(access, first.physical, 0, *first_size);
  if (access.kind == kWrite && second.allowed) write(access, second.physical, *first_size, second_size);
  raise(fault_of(access.kind), first.allowed ? second_address : access.address);
  return false;
}

// With MPRV set, loads and stores have the privilege of the mode in MPP.
Mode Execution::data_mode() const {
  const u64 status = hart_.csrs_.status();
  return (status & mstatus::kMprv) != 0 && (status & mstatus::kMpp) == 0 ? Mode::user : step_.mode;
}

void Execution::read(MemoryAccess& access) {
  access.data = read_with_devices(profile(), hart_.memory_, access.physical, access.size);
  access.done = low_mask(access.size);
}

// Writes `size` bytes of the access's data, from `offset` on.
void Execution::write(MemoryAccess& access, u64 physical, unsigned offset, unsigned size) {
  if (hart_.journal_ != nullptr) hart_.journal_->push_back({physical, size, hart_.memory_.read(physical, size)});
  hart_.memory_.write(physical, size, access.data >> 8 * offset);
  access.done = low_mask(size) << offset;
}

}  // namespace rvscout
