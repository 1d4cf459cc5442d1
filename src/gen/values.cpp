#include "gen/values.hpp"

namespace rvscout {
namespace {

u64 corner_value(unsigned which, unsigned width, Rng& rng) {
  const u64 draw = rng.next();
  const u64 sign = bit(width - 1);
  const u64 one = bit((draw >> 8 & 0xffff) * width >> 16);
  const unsigned inner_width = 8U << (draw >> 24 & 0xff) % 3;  // The width is that of a byte, a half or a word.
  const u64 inner_sign = bit(inner_width - 1);
  const u64 stripes = (draw & 0x100) != 0 ? 0x5555555555555555 : 0xaaaaaaaaaaaaaaaa;
  const std::array<u64, kCorners> corners{
      0,           1,        ~u64{0}, sign, sign - 1, 0,    ~u64{0},
      sign,        sign - 1, one,     ~one, one - 1,  -one, inner_sign - (draw >> 63),
      -inner_sign, stripes};
  return corners[which];
}

// The inverse of an odd number, modulo 2^64, by Newton's method.
u64 inverse(u64 odd) {
  u64 x = odd;
  for (int i = 0; i < 5; ++i) x *= 2 - odd * x;
  return x;
}

}  // namespace

u64 draw_value(OperandDraft draft, unsigned width, Rng& rng) {
  if (draft.value == ValueKind::corner) return corner_value(draft.corner, width, rng) & low_mask(width);
  return (draft.value == ValueKind::small ? rng.between(-16, 33) : rng.next()) & low_mask(width);
}

i64 draw_immediate(OperandDraft draft, const Format& format, Rng& rng) {
  const ImmField& field = format.imm;
  if (!field.present()) return 0;
  const int low = std::countr_zero(static_cast<u64>(field.step()));
  const auto width = static_cast<unsigned>(std::bit_width(static_cast<u64>(field.max() - field.min()))) - low;
  const i64 value = field.wrap(draw_value(draft, width, rng) << low);
  return value == 0 && !format.imm_may_be_zero() ? field.step() : value;
}

std::optional<Solution> solve(const Op& op, u64 result, unsigned xlen, Rng& rng) {
  const u64 mask = low_mask(xlen);
  const u64 random = op.imm.present() ? draw_immediate({}, op, rng) : rng.next();
  for (const u64 b : {random, rng.below(8), u64{1}, u64{0}, ~u64{0}, result}) {
    const auto imm = static_cast<i64>(b);
    const bool encodable = op.rs2.present() || (op.imm.fits(imm) && (imm != 0 || op.imm_may_be_zero()));
    if (!encodable) continue;
    const unsigned shift = b % xlen;
    for (const u64 guess : {result - b, result + b, result ^ b, result * b, result * inverse(b | 1), result << shift,
                            result >> shift, ~result ^ b, result}) {
      const u64 a = op.rs1.present() ? guess & mask : 0;
      if (op.function(a, b) == result) return Solution{a, b};
    }
  }
  return std::nullopt;
}

}  // namespace rvscout
