// Short integer names and bit arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace rvscout {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

constexpr u64 bit(unsigned index) { return u64{1} << index; }
constexpr bool has_bit(u64 value, unsigned index) { return ((value >> index) & 1) != 0; }

// `width` ones, for a width from 0 to 64.
constexpr u64 low_mask(unsigned width) { return width >= 64 ? ~u64{0} : bit(width) - 1; }

// For a width from 1 to 64.
constexpr i64 sign_extend(u64 value, unsigned width) { return static_cast<i64>(value << (64 - width)) >> (64 - width); }

// For an alignment that is a power of two.
constexpr u64 align_down(u64 value, u64 alignment) { return value & ~(alignment - 1); }
constexpr u64 align_up(u64 value, u64 alignment) { return align_down(value + alignment - 1, alignment); }

// Ones in the bytes that `mask` selects.
constexpr u64 byte_mask(u8 mask) {
  const u64 spread = (mask & 0x7fULL) * 0x0002040810204081 & 0x0101010101010101;
  return (spread | u64{mask} >> 7 << 56) * 0xff;
}

// A hash for tables whose size is a power of two.
struct Scramble {
  std::size_t operator()(u64 key) const { return key * 0x9e3779b97f4a7c15 >> 32; }
};

// Bit n is byte n, of eight that are each 0 or 1.
constexpr u8 pack_flags(u64 bytes) { return bytes * 0x0102040810204080 >> 56; }

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

// A set of up to 64 enumerators.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) add(member);
  }
  constexpr void add(Enum member) { bits_ |= bit(index_of(member)); }
  constexpr void remove(Enum member) { bits_ &= ~bit(index_of(member)); }
  constexpr void add(EnumSet other) { bits_ |= other.bits_; }
  [[nodiscard]] constexpr bool has(Enum member) const { return has_bit(bits_, index_of(member)); }
  [[nodiscard]] constexpr bool has_all(EnumSet other) const { return (other.bits_ & ~bits_) == 0; }
  [[nodiscard]] constexpr bool has_any(EnumSet other) const { return (other.bits_ & bits_) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  u64 bits_ = 0;
};

}  // namespace rvscout
