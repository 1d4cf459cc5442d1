#include "arch/isa/table.hpp"

#include <algorithm>

namespace rvscout {
namespace table {

void Builder::section(ExtSet needs, u8 only_xlen) {
  needs_ = needs;
  only_xlen_ = only_xlen;
}

void Builder::row(std::string_view name, std::string_view pattern, const Format& format, Class cls,
                  const Meaning& meaning) {
  ops.push_back({Encoding::parse(pattern).value(), meaning, format, std::string(name), cls, needs_, only_xlen_});
}

void Builder::row(std::string_view name, std::string_view pattern, const Format& format, std::string_view expansion) {
  const Op base = ops.at(std::ranges::find(ops, expansion, &Op::name) - ops.begin());
  row(name, pattern, format, base.cls, base);
  ops.back().needs.add(base.needs);
}

}  // namespace table

const std::vector<Op>& all_ops() {
  static const std::vector<Op> ops = [] {
    table::Builder builder;
    for (const auto add : {table::add_base, table::add_system, table::add_multiply, table::add_atomic,
                           table::add_bitmanip, table::add_conditional, table::add_compressed}) {
      add(builder);
    }
    return builder.ops;
  }();
  return ops;
}

}  // namespace rvscout
