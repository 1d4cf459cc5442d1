// Where an instruction keeps its operands.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

// A register operand: `base` plus a bit field. An absent operand reads as x0.
struct RegField {
  u8 shift = 0;
  u8 mask = 0;
  u8 base = 0;
  u32 ordinary = 0;  // registers that give the plain instruction: no hint, nothing reserved

  [[nodiscard]] constexpr bool present() const { return ordinary != 0; }
  [[nodiscard]] constexpr u8 extract(u32 bits) const { return base + ((bits >> shift) & mask); }
  [[nodiscard]] constexpr u32 insert(unsigned reg) const { return ((reg - base) & mask) << shift; }
  [[nodiscard]] constexpr RegField without(u32 registers) const { return {shift, mask, base, ordinary & ~registers}; }
};

// An immediate whose bits are scattered over the instruction.
class ImmField {
 public:
  constexpr ImmField() = default;

  // The layout is in the specification's notation. "31=12|10:5 11=4:1|11" says that instruction
  // bits from 31 down hold imm[12|10:5], and those from 11 down hold imm[4:1|11].
  constexpr ImmField(std::string_view layout, bool is_signed) {
    std::size_t at = 0;
    const auto number = [&] {
      int value = 0;
      for (; at < layout.size() && layout[at] >= '0' && layout[at] <= '9'; ++at) {
        value = value * 10 + (layout[at] - '0');
      }
      return value;
    };
    const auto skip = [&](char letter) { return at < layout.size() && layout[at] == letter && ++at > 0; };
    std::size_t piece = 0;
    do {
      int position = number();
      while (skip('=') || skip('|')) {
        const int high = number();
        const int low = skip(':') ? number() : high;
        masks_.at(piece) = static_cast<u32>(low_mask(high + 1) & ~low_mask(low));
        rotations_.at(piece) = (position - high) & 31;
        all_ |= masks_.at(piece++);
        position -= high - low + 1;
      }
    } while (skip(' '));
    sign_ = is_signed ? std::bit_floor(all_) : 0;
  }

  [[nodiscard]] constexpr bool present() const { return all_ != 0; }
  [[nodiscard]] constexpr i64 step() const { return all_ & -all_; }
  [[nodiscard]] constexpr i64 min() const { return -i64{sign_}; }
  [[nodiscard]] constexpr i64 max() const { return all_ & ~sign_; }
  [[nodiscard]] constexpr bool fits(i64 value) const { return value == wrap(value); }

  // The encodable value that shares its low bits with `value`.
  [[nodiscard]] constexpr i64 wrap(u64 value) const { return static_cast<i64>((value & all_) ^ sign_) - sign_; }

  [[nodiscard]] constexpr i64 extract(u32 bits) const {
    u32 value = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kPieces; ++i) value |= std::rotr(bits, rotations_[i]) & masks_[i];
    return wrap(value);
  }

  [[nodiscard]] constexpr u32 insert(i64 value) const {
    u32 bits = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kPieces; ++i) {
      bits |= std::rotl(static_cast<u32>(value) & masks_[i], rotations_[i]);
    }
    return bits;
  }

  // Drops the high bits of an unsigned field.
  constexpr void narrow(u32 keep) {
    all_ &= keep;
    for (u32& mask : masks_) mask &= keep;
  }

 private:
  static constexpr std::size_t kPieces = 8;
  std::array<u32, kPieces> masks_{};
  std::array<u8, kPieces> rotations_{};
  u32 all_ = 0;
  u32 sign_ = 0;
};

enum Operand : u8 { kRd = 1, kRs1 = 2, kRs2 = 4, kImm = 8 };

struct Format {
  // What follows the mnemonic. d, s, t: rd, rs1, rs2; i: the immediate; u: its upper 20 bits;
  // p: a PC-relative target; c, z: a CSR and its immediate; f: a fence's sets; q: an ordering.
  std::string_view syntax;
  RegField rd{};
  RegField rs1{};
  RegField rs2{};
  ImmField imm{};
  u8 reserved_if_zero = 0;  // a set of Operand
  bool hint_if_imm_zero = false;
  bool shift_amount = false;  // the immediate is below XLEN

  // A compressed instruction that overwrites its first source.
  [[nodiscard]] constexpr bool tied() const {
    return rd.present() && rs1.present() && rd.shift == rs1.shift && rd.mask == rs1.mask && rd.base == rs1.base;
  }
  [[nodiscard]] constexpr bool imm_may_be_zero() const { return (reserved_if_zero & kImm) == 0 && !hint_if_imm_zero; }
};

// The formats of 32-bit instructions.
namespace formats {

constexpr RegField kRdField{7, 31, 0, ~0U};
constexpr RegField kRs1Field{15, 31, 0, ~0U};
constexpr RegField kRs2Field{20, 31, 0, ~0U};
constexpr ImmField kImm12{"31=11:0", true};
constexpr ImmField kOrdering{"26=1:0", false};

constexpr Format kNone{};
constexpr Format kR{" d, s, t", kRdField, kRs1Field, kRs2Field};
constexpr Format kUnary{" d, s", kRdField, kRs1Field};
constexpr Format kI{" d, s, i", kRdField, kRs1Field, {}, kImm12};
constexpr Format kShift{" d, s, i", kRdField, kRs1Field, {}, {"25=5:0", false}, 0, false, true};
constexpr Format kShiftWord{" d, s, i", kRdField, kRs1Field, {}, {"24=4:0", false}};
constexpr Format kOffset{" d, i(s)", kRdField, kRs1Field, {}, kImm12};
constexpr Format kS{" t, i(s)", {}, kRs1Field, kRs2Field, {"31=11:5 11=4:0", true}};
constexpr Format kB{" s, t, p", {}, kRs1Field, kRs2Field, {"31=12|10:5 11=4:1|11", true}};
constexpr Format kU{" d, u", kRdField, {}, {}, {"31=31:12", true}};
constexpr Format kJ{" d, p", kRdField, {}, {}, {"31=20|10:1|11|19:12", true}};
constexpr Format kFence{" f", {}, {}, {}, {"27=7:0", false}};
constexpr Format kCsr{" d, c, s", kRdField, kRs1Field, {}, {"31=11:0", false}};
// The immediate is the CSR's number, with the 5-bit operand above it.
constexpr Format kCsrImm{" d, c, z", kRdField, {}, {}, {"31=11:0|16:12", false}};
constexpr Format kLoadReserved{"q d, (s)", kRdField, kRs1Field, {}, kOrdering};
constexpr Format kAtomic{"q d, t, (s)", kRdField, kRs1Field, kRs2Field, kOrdering};

}  // namespace formats
}  // namespace rvscout
