// C and Zcb.
#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

constexpr RegField kHigh{7, 31, 0, ~1U};  // rd or rs1; x0 is a hint or reserved
constexpr RegField kLow{2, 31, 0, ~0U};   // rs2
constexpr RegField kShortHigh{7, 7, 8, 0xff00};
constexpr RegField kShortLow{2, 7, 8, 0xff00};
constexpr RegField kRa{0, 0, 1, 1U << 1};
constexpr RegField kSp{0, 0, 2, 1U << 2};
constexpr ImmField kImm6{"12=5 6=4:0", true};
constexpr ImmField kAmount{"12=5 6=4:0", false};
constexpr ImmField kJumpOffset{"12=11|4|9:8|10|6|7|3:1|5", true};

constexpr Format short_load(std::string_view offset) {
  return {" d, i(s)", kShortLow, kShortHigh, {}, {offset, false}};
}
constexpr Format short_store(std::string_view offset) {
  return {" t, i(s)", {}, kShortHigh, kShortLow, {offset, false}};
}
constexpr Format stack_load(std::string_view offset) { return {" d, i(s)", kHigh, kSp, {}, {offset, false}, kRd}; }
constexpr Format stack_store(std::string_view offset) { return {" t, i(s)", {}, kSp, kLow, {offset, false}}; }

constexpr Format kAddi4spn{" d, s, i", kShortLow, kSp, {}, {"12=5:4|9:6|2|3", false}, kImm};
constexpr Format kAddi16sp{" d, i", kSp, kSp, {}, {"12=9 6=4|6|8:7|5", true}, kImm};
constexpr Format kAddi{" d, i", kHigh, kHigh, {}, kImm6, 0, true};
constexpr Format kAddiw{" d, i", kHigh, kHigh, {}, kImm6, kRd};
constexpr Format kLi{" d, i", kHigh, {}, {}, kImm6};
constexpr Format kLui{" d, u", kHigh.without(1U << 2), {}, {}, {"12=17 6=16:12", true}, kImm};
constexpr Format kShiftLeft{" d, i", kHigh, kHigh, {}, kAmount, 0, true, true};
constexpr Format kShiftRight{" d, i", kShortHigh, kShortHigh, {}, kAmount, 0, true, true};
constexpr Format kAndi{" d, i", kShortHigh, kShortHigh, {}, kImm6};
constexpr Format kArithmetic{" d, t", kShortHigh, kShortHigh, kShortLow};
constexpr Format kInPlace{" d", kShortHigh, kShortHigh};
constexpr Format kMove{" d, t", kHigh, {}, kLow.without(1)};
constexpr Format kAddTo{" d, t", kHigh, kHigh, kLow.without(1)};
constexpr Format kJump{" p", {}, {}, {}, kJumpOffset};
constexpr Format kCall{" p", kRa, {}, {}, kJumpOffset};
constexpr Format kJumpRegister{" s", {}, kHigh, {}, {}, kRs1};
constexpr Format kCallRegister{" s", kRa, kHigh};
constexpr Format kBranch{" s, p", {}, kShortHigh, {}, {"12=8|4:3 6=7:6|2:1|5", true}};

void add_c(Builder& t) {
  // clang-format off
  t.section({Ext::c});
  t.row("c.addi4spn", "000 ... ... .. ... 00", kAddi4spn,                    "addi");
  t.row("c.lw",       "010 ... ... .. ... 00", short_load("12=5:3 6=2|6"),   "lw");
  t.row("c.sw",       "110 ... ... .. ... 00", short_store("12=5:3 6=2|6"),  "sw");
  t.row("c.nop",      "000 000 000 00 000 01", formats::kNone,               "addi");
  t.row("c.addi",     "000 ... ... .. ... 01", kAddi,                        "addi");
  t.row("c.li",       "010 ... ... .. ... 01", kLi,                          "addi");
  t.row("c.addi16sp", "011 .00 010 .. ... 01", kAddi16sp,                    "addi");
  t.row("c.lui",      "011 ... ... .. ... 01", kLui,                         "lui");
  t.row("c.srli",     "100 .00 ... .. ... 01", kShiftRight,                  "srli");
  t.row("c.srai",     "100 .01 ... .. ... 01", kShiftRight,                  "srai");
  t.row("c.andi",     "100 .10 ... .. ... 01", kAndi,                        "andi");
  t.row("c.sub",      "100 011 ... 00 ... 01", kArithmetic,                  "sub");
  t.row("c.xor",      "100 011 ... 01 ... 01", kArithmetic,                  "xor");
  t.row("c.or",       "100 011 ... 10 ... 01", kArithmetic,                  "or");
  t.row("c.and",      "100 011 ... 11 ... 01", kArithmetic,                  "and");
  t.row("c.j",        "101 ... ... .. ... 01", kJump,                        "jal");
  t.row("c.beqz",     "110 ... ... .. ... 01", kBranch,                      "beq");
  t.row("c.bnez",     "111 ... ... .. ... 01", kBranch,                      "bne");
  t.row("c.slli",     "000 ... ... .. ... 10", kShiftLeft,                   "slli");
  t.row("c.lwsp",     "010 ... ... .. ... 10", stack_load("12=5 6=4:2|7:6"), "lw");
  t.row("c.jr",       "100 0.. ... 00 000 10", kJumpRegister,                "jalr");
  t.row("c.mv",       "100 0.. ... .. ... 10", kMove,                        "add");
  t.row("c.ebreak",   "100 100 000 00 000 10", formats::kNone,               "ebreak");
  t.row("c.jalr",     "100 1.. ... 00 000 10", kCallRegister,                "jalr");
  t.row("c.add",      "100 1.. ... .. ... 10", kAddTo,                       "add");
  t.row("c.swsp",     "110 ... ... .. ... 10", stack_store("12=5:2|7:6"),    "sw");
  t.section({Ext::c}, 32);
  t.row("c.jal",      "001 ... ... .. ... 01", kCall,                        "jal");
  t.section({Ext::c}, 64);
  t.row("c.ld",       "011 ... ... .. ... 00", short_load("12=5:3 6=7:6"),   "ld");
  t.row("c.sd",       "111 ... ... .. ... 00", short_store("12=5:3 6=7:6"),  "sd");
  t.row("c.addiw",    "001 ... ... .. ... 01", kAddiw,                       "addiw");
  t.row("c.subw",     "100 111 ... 00 ... 01", kArithmetic,                  "subw");
  t.row("c.addw",     "100 111 ... 01 ... 01", kArithmetic,                  "addw");
  t.row("c.ldsp",     "011 ... ... .. ... 10", stack_load("12=5 6=4:3|8:6"), "ld");
  t.row("c.sdsp",     "111 ... ... .. ... 10", stack_store("12=5:3|8:6"),    "sd");
  // clang-format on
}

void add_zcb(Builder& t) {
  constexpr auto zext_b = [](auto a, auto) { return a & 0xff; };
  constexpr auto invert = [](auto a, auto) { return ~a; };
  // clang-format off
  t.section({Ext::zcb});
  t.row("c.lbu",    "100 000 ... .. ... 00", short_load("6=0|1"),  "lbu");
  t.row("c.lhu",    "100 001 ... 0. ... 00", short_load("5=1"),    "lhu");
  t.row("c.lh",     "100 001 ... 1. ... 00", short_load("5=1"),    "lh");
  t.row("c.sb",     "100 010 ... .. ... 00", short_store("6=0|1"), "sb");
  t.row("c.sh",     "100 011 ... 0. ... 00", short_store("5=1"),   "sh");
  t.row("c.zext.b", "100 111 ... 11 000 01", kInPlace,             Class::alu_imm, compute(zext_b));
  t.row("c.sext.b", "100 111 ... 11 001 01", kInPlace,             "sext.b");
  t.row("c.zext.h", "100 111 ... 11 010 01", kInPlace,             "zext.h");
  t.row("c.sext.h", "100 111 ... 11 011 01", kInPlace,             "sext.h");
  t.row("c.not",    "100 111 ... 11 101 01", kInPlace,             Class::alu_imm, compute(invert));
  t.row("c.mul",    "100 111 ... 10 ... 01", kArithmetic,          "mul");
  t.section({Ext::zcb}, 64);
  t.row("c.zext.w", "100 111 ... 11 100 01", kInPlace,             "add.uw");
  // clang-format on
}

}  // namespace

Extension extension::c() {
  return {.add_rows = add_c, .samples = {"c.li a0, 9; c.addi a0, 5", "c.mv a0, a1; c.add a0, a2"}};
}

Extension extension::zcb() {
  return {.implies = {Ext::c},
          .add_rows = add_zcb,
          .samples = {"mv a0, a1; c.not a0; c.zext.b a0"},
          .assembler_knows = false};
}

}  // namespace rvscout::table
