// A, as its halves Zalrsc and Zaamo.
#include <fmt/core.h>

#include "arch/isa/table.hpp"

namespace rvscout::table {
namespace {

// T is the type in memory, whatever XLEN is.
template <class T>
void add_width(Builder& t, char suffix, std::string_view funct3, u8 only_xlen) {
  const auto row = [&](std::string_view name, std::string_view top, const Format& format, const Meaning& does) {
    t.row(fmt::format("{}.{}", name, suffix), fmt::format("{} ..... {} ..... 0101111", top, funct3), format,
          Class::atomic, does);
  };
  const auto amo = []<class F>(F) { return Meaning{Action::amo, apply<F, T>, apply<F, T>, sizeof(T), true}; };
  using namespace formats;
  // clang-format off
  t.section({Ext::zalrsc}, only_xlen);
  row("lr",      "00010.. 00000", kLoadReserved, accesses(Action::load_reserved, sizeof(T)));
  row("sc",      "00011.. .....", kAtomic, accesses(Action::store_conditional, sizeof(T)));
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

}  // namespace

void add_atomic(Builder& t) {
  add_width<u32>(t, 'w', "010", 0);
  add_width<u64>(t, 'd', "011", 64);
}

}  // namespace rvscout::table
