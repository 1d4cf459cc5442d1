#include "arch/extensions/table.hpp"

#include <algorithm>
#include <tuple>

namespace rvscout {
namespace {

std::vector<Extension> listed_extensions() {
  std::vector<Extension> all;
  const auto add = [&](Extension extension, Ext id, std::string_view name) {
    extension.id = id;
    extension.name = name;
    all.push_back(std::move(extension));
  };
#define RVSCOUT_EXTENSION(name) add(table::extension::name(), Ext::name, #name);
#include "arch/extensions/list.def"
#undef RVSCOUT_EXTENSION
  return all;
}

// Single letters come first, then names in `z` by their second letter, and then those in `s`.
auto canonical_place(const Extension& extension) {
  constexpr std::string_view kLetters = "imafdqlcbkjtpvh";
  const std::string_view name = extension.name;
  if (name.size() == 1) return std::tuple(0, kLetters.find(name[0]), name);
  return name[0] == 'z' ? std::tuple(1, kLetters.find(name[1]), name) : std::tuple(2, std::size_t{0}, name);
}

}  // namespace

namespace table {

void Builder::section(ExtSet needs, u8 only_xlen) {
  needs_ = needs;
  only_xlen_ = only_xlen;
}

void Builder::row(std::string_view name, std::string_view pattern, const Format& format, Class cls,
                  const Meaning& meaning) {
  ops.push_back(
      {Encoding::parse(pattern).value(), {}, meaning, format, std::string(name), cls, needs_, {}, only_xlen_});
}

void Builder::row(std::string_view name, std::string_view pattern, const Format& format, std::string_view expansion) {
  const Op base = ops.at(std::ranges::find(ops, expansion, &Op::name) - ops.begin());
  row(name, pattern, format, base.cls, base);
  ops.back().needs.add(base.needs);
}

void Builder::share(Ext extension, std::initializer_list<std::string_view> names) {
  for (Op& op : ops) {
    if (std::ranges::count(names, op.name) != 0) op.also_in.add(extension);
  }
}

}  // namespace table

const std::vector<Extension>& all_extensions() {
  static const std::vector<Extension> all = [] {
    std::vector<Extension> sorted = listed_extensions();
    std::ranges::sort(sorted, {}, canonical_place);
    return sorted;
  }();
  return all;
}

const std::vector<Op>& all_ops() {
  static const std::vector<Op> ops = [] {
    table::Builder builder;
    table::add_base(builder);
    for (const Extension& extension : listed_extensions()) {
      if (extension.add_rows != nullptr) extension.add_rows(builder);
    }
    return builder.ops;
  }();
  return ops;
}

}  // namespace rvscout
