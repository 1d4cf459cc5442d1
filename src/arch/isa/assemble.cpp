#include <algorithm>
#include <map>

#include "arch/isa/assembly.hpp"
#include "arch/isa/constant.hpp"
#include "arch/isa/csr.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

// The words of one line after its mnemonic, read in order.
class Operands {
 public:
  Operands(std::string_view line, std::vector<std::string_view> words) : line_(line), words_(std::move(words)) {}

  std::string_view word() {
    if (next_ == words_.size()) throw InputError("`{}`: an operand is missing", line_);
    return words_[next_++];
  }

  template <class T>
  T expect(std::optional<T> value, std::string_view what) const {
    if (!value) throw InputError("`{}`: `{}` is not {}", line_, words_[next_ - 1], what);
    return *value;
  }

  u8 reg(const RegField& field) {
    const auto number = parse_register(word());
    const bool allowed = number && has_bit(field.ordinary, *number);
    return expect(allowed ? number : std::nullopt, "a register that it can use");
  }

  i64 number() { return expect(parse_integer(word()), "a number"); }

  i64 number_below(i64 bound) {
    const i64 value = number();
    return expect(value >= 0 && value < bound ? std::optional(value) : std::nullopt, "in range");
  }

  i64 fence_set() {
    i64 bits = 0;
    for (const char letter : word()) {
      const std::size_t at = std::string_view("wroi").find(letter);
      bits |= i64{1} << expect(at < 4 ? std::optional(at) : std::nullopt, "a set of i, o, r and w");
    }
    return bits;
  }

  void finish() const {
    if (next_ != words_.size()) throw InputError("`{}`: `{}` is one operand too many", line_, words_[next_]);
  }

 private:
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 1;
};

void read_operand(Instruction& instruction, char letter, Operands& operands) {
  const Op& op = *instruction.op;
  switch (letter) {
    case 'd': instruction.rd = operands.reg(op.rd); break;
    case 's': instruction.rs1 = operands.reg(op.rs1); break;
    case 't': instruction.rs2 = operands.reg(op.rs2); break;
    case 'i': instruction.imm = operands.number(); break;
    case 'u': instruction.imm = sign_extend(operands.number_below(1 << 20) << 12, 32); break;
    case 'c': instruction.imm |= operands.expect(csr::parse(operands.word()), "a CSR"); break;
    case 'z': instruction.imm |= operands.number_below(32) << 12; break;
    case 'f':
      instruction.imm = operands.fence_set() << 4;
      instruction.imm |= operands.fence_set();
      break;
    case 'p': {
      const std::string_view word = operands.word();
      instruction.imm = operands.expect(word.starts_with('.') ? parse_integer(word.substr(1)) : std::nullopt,
                                        "a relative target such as .+8");
      break;
    }
    default: break;
  }
}

// An atomic's name may end in its ordering.
Instruction read_mnemonic(const InstructionSet& set, std::string_view name) {
  for (const auto& [suffix, ordering] : {std::pair<std::string_view, i64>{".rl", 1}, {".aq", 2}, {".aqrl", 3}}) {
    const Op* op = name.ends_with(suffix) ? set.find(name.substr(0, name.size() - suffix.size())) : nullptr;
    if (op != nullptr && op->is_atomic()) return {op, 0, 0, 0, ordering};
  }
  return {set.find(name)};
}

// Rewrites a pseudo-instruction's words as the real instruction's.
void expand_pseudo(std::vector<std::string_view>& words) {
  static const std::map<std::string_view, std::string_view> kCsrWrites{{"csrw", "csrrw"},   {"csrs", "csrrs"},
                                                                       {"csrc", "csrrc"},   {"csrwi", "csrrwi"},
                                                                       {"csrsi", "csrrsi"}, {"csrci", "csrrci"}};
  const auto append = [&](std::string_view name, std::initializer_list<std::string_view> more) {
    words[0] = name;
    words.insert(words.end(), more);
  };
  if (words[0] == "nop") append("addi", {"zero", "zero", "0"});
  if (words[0] == "mv") append("addi", {"0"});
  if (words[0] == "csrr") append("csrrs", {"zero"});
  if (words[0] == "fence" && words.size() == 1) append("fence", {"iorw", "iorw"});
  if (const auto write = kCsrWrites.find(words[0]); write != kCsrWrites.end()) {
    words[0] = write->second;
    words.insert(words.begin() + 1, "zero");
  }
}

}  // namespace

std::optional<u8> parse_register(std::string_view text) {
  const std::string lower = lower_case(text);
  for (u8 reg = 0; reg < 32; ++reg) {
    if (lower == register_name(reg) || lower == fmt::format("x{}", reg)) return reg;
  }
  return lower == "fp" ? std::optional<u8>(8) : std::nullopt;
}

std::vector<u32> assemble(const InstructionSet& set, std::string_view line) {
  const std::string lower = lower_case(line.substr(0, line.find('#')));
  std::vector<std::string_view> words = split(lower, " \t\r,()");
  if (words.empty()) return {};
  expand_pseudo(words);
  Operands operands(line, words);
  std::vector<u32> code;
  if (words[0] == ".word") {
    const auto bits = static_cast<u32>(operands.number_below(i64{1} << 32));
    code.push_back(
        operands.expect(instruction_size(bits) == 4 ? std::optional(bits) : std::nullopt, "a 32-bit instruction"));
  } else if (words[0] == "li") {
    const u8 rd = operands.reg(set.find("addi")->rd);
    const i64 value = operands.number();
    const bool fits = set.isa().xlen == 64 || value >> 32 == 0 || value >> 31 == -1;
    ConstantLoader(set).load(rd, operands.expect(fits ? std::optional(value) : std::nullopt, "a 32-bit value"),
                             [&](const Instruction& each) { code.push_back(each.encode()); });
  } else {
    Instruction instruction = read_mnemonic(set, words[0]);
    if (instruction.op == nullptr) {
      throw InputError("`{}`: {} has no instruction `{}`", line, set.isa().name(), words[0]);
    }
    for (const char letter : instruction.op->syntax) read_operand(instruction, letter, operands);
    if (!instruction.op->imm.fits(instruction.imm)) throw InputError("`{}`: the immediate does not fit", line);
    code.push_back(instruction.encode());
  }
  operands.finish();
  return code;
}

}  // namespace rvscout
