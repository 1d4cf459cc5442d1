// An instruction may have several effects, and the judge holds a core to each of them.
#include "arch/extensions/table.hpp"
#include "check/judge/judge.hpp"
#include "support/support.hpp"

namespace rvscout {
namespace {

constexpr u32 kSwapPair = 0x0000000b;
constexpr u64 kPair = 0x100;

// Like an extension's own op: it exchanges x8 and x9 with the two words at kPair.
void swap_pair(Execution& x) {
  for (const u8 reg : {8, 9}) {
    const u64 address = kPair + 4 * (reg - 8);
    const std::optional<u64> old = x.load(address, 4);
    if (!old || !x.store(address, 4, x.reg(reg))) return;
    x.write_register(reg, *old);
  }
}

std::string verdict_on(const std::function<void(RegisterWrite&, MemoryAccess&)>& spoil_the_last) {
  CoreOptions options{.isa = Isa::parse("rv32i")};
  Op& op = options.custom_ops.emplace_back();
  static_cast<Encoding&>(op) = {kSwapPair, ~0U, 4};
  static_cast<Meaning&>(op) = table::does(Action::fence, swap_pair);
  op.name = "swap_pair";
  const Profile profile(options);
  Program program{.entry = profile.reset_address, .tohost = 0x200};
  program.add(program.entry, kSwapPair, 4, Content::body);
  program.add(kPair, 0x2222222211111111, 8, Content::data);

  RegisterWrite write{.index = 9, .value = 0x22222222};
  MemoryAccess store{.address = kPair + 4, .size = 4, .done = 0xf, .kind = kWrite};
  spoil_the_last(write, store);
  Retirement core{.has = {Field::pc_rdata, Field::rd_addr, Field::rd_wdata, Field::mem_addr, Field::mem_rmask,
                          Field::mem_wmask, Field::mem_rdata, Field::mem_wdata},
                  .pc = program.entry};
  core.writes.add({.index = 8, .value = 0x11111111});
  core.writes.add(write);
  core.accesses.add({.address = kPair, .data = 0x11111111, .size = 4, .done = 0xf});
  core.accesses.add({.address = kPair + 4, .data = 0x22222222, .size = 4, .done = 0xf});
  core.accesses.add({.address = kPair, .size = 4, .done = 0xf, .kind = kWrite});
  core.accesses.add(store);
  Judge judge(profile);
  judge.start(program, {.fields = core.has, .bus_writes = false}, {});
  judge.take(core);
  return judge.verdict().failure.value_or(Failure{}).title;
}

TEST(Effects, AreAllCompared) {
  EXPECT_EQ(verdict_on([](RegisterWrite&, MemoryAccess&) {}), "");
  EXPECT_EQ(verdict_on([](RegisterWrite& write, MemoryAccess&) { ++write.value; }), "swap_pair: wrong rd_wdata");
  EXPECT_EQ(verdict_on([](RegisterWrite& write, MemoryAccess&) { write.file = RegisterFile::floating; }),
            "swap_pair: wrong rd_addr");
  EXPECT_EQ(verdict_on([](RegisterWrite&, MemoryAccess& store) { store.data = 1; }), "swap_pair: wrong memory write");
  EXPECT_EQ(verdict_on([](RegisterWrite&, MemoryAccess& store) { store.done = 0; }), "swap_pair: wrong memory write");
}

TEST(Effects, AMaskOfMoreThanEightBytesIsNotCutToARightOne) {
  Rvfi rvfi;
  rvfi[Field::mem_wmask] = 0x1ff;
  Retirement core;
  core.set(rvfi, {});
  EXPECT_EQ(core.accesses.size(), 2);
}

}  // namespace
}  // namespace rvscout
