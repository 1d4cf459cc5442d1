// Puts a line of a trace together. Formatting takes most of the time of writing one, and this is
// several times as fast as a general formatter.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <string_view>

#include "base/bits.hpp"

namespace rvscout {

// It does not check that the line fits, so it takes no text of the user's.
class LineBuilder {
 public:
  // Apart from the builder, which the compiler can then keep in registers.
  using Space = std::array<char, 512>;
  explicit LineBuilder(Space& space) : start_(space.data()) {}

  LineBuilder& put(std::string_view text) {
    std::memcpy(at_, text.data(), text.size());
    at_ += text.size();
    return *this;
  }
  LineBuilder& decimal(u64 value) {
    at_ = std::to_chars(at_, at_ + 20, value).ptr;
    return *this;
  }
  // The low 1 to 16 digits.
  LineBuilder& hex(u64 value, unsigned digits) {
    if (digits <= 8) return half(value, digits);
    return half(value >> 32, digits - 8).half(value, 8);
  }
  // With no leading zeros.
  LineBuilder& hex(u64 value) { return hex(value, (std::bit_width(value | 1) + 3) / 4); }

  // One byte with no leading zeros, faster than `hex`.
  LineBuilder& hex_byte(u8 value) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    *at_ = kDigits[value >> 4];
    at_ += value >> 4 != 0 ? 1 : 0;
    *at_++ = kDigits[value & 15];
    return *this;
  }

  [[nodiscard]] std::string_view text() const { return {start_, at_}; }

 private:
  // Spreads eight digits over eight bytes, and turns them all into letters at once.
  LineBuilder& half(u32 value, unsigned digits) {
    constexpr u64 kOnes = 0x0101010101010101;
    u64 bytes = value << (32 - 4 * digits);
    bytes = (bytes | bytes << 16) & 0x0000ffff0000ffff;
    bytes = (bytes | bytes << 8) & 0x00ff00ff00ff00ff;
    bytes = (bytes | bytes << 4) & 15 * kOnes;
    bytes = __builtin_bswap64(bytes + '0' * kOnes + ((bytes + 6 * kOnes) >> 4 & kOnes) * ('a' - '0' - 10));
    std::memcpy(at_, &bytes, sizeof bytes);
    at_ += digits;
    return *this;
  }

  char* start_;
  char* at_ = start_;
};

}  // namespace rvscout
