#include "arch/isa/op.hpp"

namespace rvscout {

std::optional<Encoding> Encoding::parse(std::string_view pattern) {
  Encoding encoding;
  std::size_t width = 0;
  for (const char letter : pattern) {
    if (letter == ' ' || letter == '_') continue;
    const bool fixed = letter == '0' || letter == '1';
    if (!fixed && letter != '.' && letter != '?') return std::nullopt;
    encoding.match = encoding.match << 1 | (letter == '1' ? 1 : 0);
    encoding.mask = encoding.mask << 1 | (fixed ? 1 : 0);
    ++width;
  }
  if (width != 16 && width != 32) return std::nullopt;
  encoding.size = width / 8;
  return encoding;
}

bool Instruction::is_hint() const {
  return (op->rd.present() && !has_bit(op->rd.ordinary, rd)) || (op->hint_if_imm_zero && imm == 0);
}

}  // namespace rvscout
