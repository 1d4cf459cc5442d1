// Small traces for the tests of their readers.
#pragma once

#include "check/trace/compare.hpp"
#include "support/support.hpp"

namespace rvscout {

// One run in each format. It sets mtvec, stores and loads a byte, makes an `ecall` and ends.
inline const std::string spike_log =
    "core   0: 3 0x00001000 (0x00000297) x5  0x00001000\n"
    "core   0: 3 0x00001004 (0x0182a283) x5  0x80000000 mem 0x00001018\n"
    "core   0: 3 0x00001008 (0x00028067)\n"
    "core   0: 3 0x80000000 (0x80001537) x10 0x80001000\n"
    "core   0: 3 0x80000004 (0x30551073) c773_mtvec 0x80001000\n"
    "core   0: 3 0x80000008 (0x55fd) x11 0xffffffff\n"
    "core   0: 3 0x8000000a (0x10b500a3) mem 0x80001101 0xff\n"
    "core   0: 3 0x8000000e (0x10154603) x12 0x000000ff mem 0x80001101\n"
    "core   0: 3 0x80001000 (0x00100693) x13 0x00000001\n"
    "core   0: 3 0x80001004 (0x20d52023) mem 0x80001200 0x00000001\n";

inline const std::string old_spike_log =
    "core   0: 0xffffffff80000000 (0x80001537) lui     a0, 0x80001\n"
    "3 0x80000000 (0x80001537) x10 0x80001000\n"
    "core   0: 0xffffffff80000004 (0x30551073) csrw    mtvec, a0\n"
    "3 0x80000004 (0x30551073)\n"
    "core   0: 0xffffffff80000008 (0x000055fd) c.li    a1, -1\n"
    "3 0x80000008 (0x55fd) x11 0xffffffff\n"
    "core   0: 0xffffffff8000000a (0x10b500a3) sb      a1, 257(a0)\n"
    "3 0x8000000a (0x10b500a3) mem 0x80001101 0xff\n"
    "core   0: 0xffffffff8000000e (0x10154603) lbu     a2, 257(a0)\n"
    "3 0x8000000e (0x10154603) x12 0x000000ff mem 0x80001101\n"
    "core   0: 0xffffffff80000012 (0x00000073) ecall\n"
    "core   0: exception trap_machine_ecall, epc 0xffffffff80000012\n"
    "core   0: >>>>  handler\n"
    "core   0: 0x0000000080001000 (0x00100693) li      a3, 1\n"
    "3 0x80001000 (0x00100693) x13 0x00000001\n"
    "core   0: 0xffffffff80001004 (0x20d52023) sw      a3, 512(a0)\n"
    "3 0x80001004 (0x20d52023) mem 0x80001200 0x00000001\n";

inline const std::string ibex_log =
    "Time\tCycle\tPC\tInsn\tDecoded instruction\tRegister and memory contents\n"
    "  50\t 5\t80000000\t80001537\tlui\tx10,0x80001\t x10=0x80001000\n"
    "  60\t 6\t80000004\t30551073\tcsrrw\tx0,mtvec,x10\t x10:0x80001000  x0=0x00000000\n"
    "  70\t 7\t80000008\t55fd\tc.li\tx11,-1\t x11=0xffffffff\n"
    "  90\t 9\t8000000a\t10b500a3\tsb\tx11,257(x10)\t x10:0x80001000 x11:0xffffffff PA:0x80001101 store:0xffffffff "
    "load:0x00000000\n"
    " 110\t11\t8000000e\t10154603\tlbu\tx12,257(x10)\t x10:0x80001000 x12=0x000000ff PA:0x80001101 load:0x000000ff\n"
    " 120\t12\t80000012\t00000073\tecall\t\n"
    " 160\t16\t80001000\t00100693\taddi\tx13,x0,1\t  x0:0x00000000 x13=0x00000001\n"
    " 180\t18\t80001004\t20d52023\tsw\tx13,512(x10)\t x10:0x80001000 x13:0x00000001 PA:0x80001200 store:0x00000001\n";

inline const std::string cv32e40p_log =
    "      Time   Cycle PC       Instr    Ctx Decoded instruction Register and memory contents\n"
    " 50.000 ns       5 80000000 80001537     lui    x10, 0x80001000    x10=80001000\n"
    " 60.000 ns       6 80000004 30551073     csrrw   x0, x10, 0x305    x10:80001000\n"
    " 70.000 ns       7 80000008 fff00593     c.addi x11,  x0, -1       x11=ffffffff\n"
    " 90.000 ns       9 8000000a 10b500a3     sb     x11, 257(x10)      x11:ffffffff x10:80001000  PA:80001101\n"
    "110.000 ns      11 8000000e 10154603     lbu    x12, 257(x10)       a2=000000ff  a0:80001000  PA:80001101\n"
    "120.000 ns      12 80000012 00000073 (C) ecall\n"
    "160.000 ns      16 80001000 00100693     addi   x13,  x0, 1        x13=00000001\n"
    "180.000 ns      18 80001004 20d52023     sw     x13, 512(x10)      x13:00000001 x10:80001000  PA:80001200\n";

inline const std::string csv_log =
    "pc,instr,gpr,csr,binary,mode,instr_str,operand,pad\n"
    "ffffffff80000000,lui,a0:80001000,,80001537,3,\"lui a0, 0x80001\",\"a0,0x80001\",\n"
    "ffffffff80000008,c.li,a1:ffffffff,,000055fd,3,\"c.li a1, -1\",\"a1,-1\",\n"
    "ffffffff8000000e,lbu,a2:000000ff,,10154603,3,\"lbu a2, 257(a0)\",\"a2,a0,257\",\n"
    "ffffffff80001000,li,a3:00000001,,00100693,3,\"li a3, 1\",\"a3,1\",\n";

// Of a core that gives the word's address, reads whole words, and leaves unused fields at X.
inline const std::string rvfi_log =
    "rvfi 1 pc_rdata insn trap rd_addr rd_wdata mem_addr mem_rmask mem_wmask mem_rdata mem_wdata xlen=32\n"
    "reset 2\n"
    "r 5 0 80000000 80001537 0 0a 80001000 xxxxxxxx 0 0 xxxxxxxx xxxxxxxx\n"
    "r 6 0 80000004 30551073 0 00 xxxxxxxx 0 0 0 0 0\n"
    "r 7 0 80000008 000055FD 0 0b FFFFFFFF 0 0 0 0 0\n"
    "w 8 80001100 xxxxffxx 2\n"
    "r 9 0 8000000a 10b500a3 0 00 0 80001100 0 2 0 xxxxffxx\n"
    "r 11 0 8000000e 10154603 0 0c ff 80001100 f 0 0000ff00 0\n"
    "r 12 0 80000012 00000073 1 00 0 0 0 0 0 0\n"
    "r 16 0 80001000 00100693 0 0d 1 0 0 0 0 0\n"
    "r 18 0 80001004 20d52023 0 00 0 80001200 0 f 0 1\n"
    "w 19 80001200 1 f\n"
    "end 20 tohost\n";

inline const Words every_log{spike_log, old_spike_log, ibex_log, cv32e40p_log, csv_log, rvfi_log};

inline Comparison compare_texts(std::string_view a, std::string_view b, bool prefix = false) {
  return compare_traces(*read_trace(a, "a"), *read_trace(b, "b"), prefix);
}

inline std::vector<Record> records_of(TraceReader& reader) {
  std::vector<Record> records;
  for (Record record; reader.next(record);) records.push_back(record);
  return records;
}

// Without the one line that holds `word`.
inline std::string without_line(std::string text, std::string_view word) {
  const std::size_t at = text.find(word);
  const std::size_t start = text.rfind('\n', at) + 1;
  return text.erase(start, text.find('\n', at) + 1 - start);
}

}  // namespace rvscout
