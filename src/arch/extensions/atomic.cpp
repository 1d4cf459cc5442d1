// A, as its halves Zalrsc and Zaamo.
#include <fmt/core.h>

#include "arch/extensions/table.hpp"

namespace rvscout::table {
namespace {

// In each of these, T is the type in memory, whatever XLEN is.

template <class T>
void load_reserved(Execution& x) {
  const std::optional<u64> value = x.load(x.rs1(), sizeof(T));
  if (!value) return;
  x.reservation() = x.rs1();
  x.write_rd(as_signed(static_cast<T>(*value)));
}

// It raises the exceptions of a store, whether or not it would succeed.
template <class T>
void store_conditional(Execution& x) {
  const bool succeeds = x.reservation() == x.rs1();
  if (!(succeeds ? x.store(x.rs1(), sizeof(T), x.rs2()) : x.probe_store(x.rs1(), sizeof(T)))) return;
  x.reservation().reset();
  x.write_rd(succeeds ? 0 : 1);
}

template <class T, auto Operation>
void operate_atomically(Execution& x) {
  if (const auto old = x.modify(x.rs1(), sizeof(T), Operation, x.rs2())) x.write_rd(as_signed(static_cast<T>(*old)));
}

template <class T>
void add_width(Builder& t, char suffix, std::string_view funct3, u8 only_xlen) {
  const auto row = [&](std::string_view name, std::string_view top, const Format& format, const Meaning& meaning) {
    t.row(fmt::format("{}.{}", name, suffix), fmt::format("{} ..... {} ..... 0101111", top, funct3), format,
          Class::atomic, meaning);
  };
  const auto amo = []<class F>(F) {
    const Behaviour behaviour{operate_atomically<T, apply<F, T>>, apply<F, T>};
    return Meaning{Action::amo, behaviour, behaviour, sizeof(T)};
  };
  using namespace formats;
  // clang-format off
  t.section({Ext::zalrsc}, only_xlen);
  row("lr",      "00010.. 00000", kLoadReserved, does(Action::load_reserved, load_reserved<T>, sizeof(T)));
  row("sc",      "00011.. .....", kAtomic, does(Action::store_conditional, store_conditional<T>, sizeof(T)));
  t.section({Ext::zaamo}, only_xlen);
  row("amoswap", "00001.. .....", kAtomic, amo([](auto, auto b) { return b; }));
  row("amoadd",  "00000.. .....", kAtomic, amo(kAdd));
  row("amoxor",  "00100.. .....", kAtomic, amo(kXor));
  row("amoand",  "01100.. .....", kAtomic, amo(kAnd));
  row("amoor",   "01000.. .....", kAtomic, amo(kOr));
  row("amomin",  "10000.. .....", kAtomic, amo(kMin));
  row("amomax",  "10100.. .....", kAtomic, amo(kMax));
  row("amominu", "11000.. .....", kAtomic, amo(kMinUnsigned));
  row("amomaxu", "11100.. .....", kAtomic, amo(kMaxUnsigned));
  // clang-format on
}

void add_both_halves(Builder& t) {
  add_width<u32>(t, 'w', "010", 0);
  add_width<u64>(t, 'd', "011", 64);
}

}  // namespace

Extension extension::a() { return {.implies = {Ext::zaamo, Ext::zalrsc}, .add_rows = add_both_halves}; }

Extension extension::zalrsc() {
  return {.samples = {"lr.w a0, (s1); sc.w a0, a2, (s1); lw a1, 0(s1); add a0, a0, a1"}};
}

Extension extension::zaamo() {
  return {.samples = {"sw a1, 0(s1); amoadd.w a0, a2, (s1); lw a0, 0(s1)", "amoor.w a0, a2, (s1); lw a0, 0(s1)"}};
}

}  // namespace rvscout::table
