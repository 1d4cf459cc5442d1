#include "arch/isa/isa.hpp"

#include <algorithm>
#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

// Standard extensions that we recognise but do not model. Any other `z` name is taken for a typo.
constexpr const char* kUnmodelled =
    "[fdqvhnps]|[sx][a-z0-9]+|z[fdhkv][a-z0-9]*|zbk[bcx]|zc(e|f|d|mp|mt|mop|lsd)|"
    "zi(cbo[mpz]|hint(pause|ntl)|mop|lsd|cfi(lp|ss)|cc[a-z]+|c64b)|za(cas|bha|wrs|lasr|64rs|128rs)|ztso";

void add_extension(Isa& isa, const std::string& name, std::string_view text) {
  const auto add_all = [&](std::string_view names) {
    for (const std::string_view each : split(names, " ")) add_extension(isa, std::string(each), text);
  };
  if (name == "g") return add_all("m a f d zicsr zifencei");
  if (name == "b") return add_all("zba zbb zbs");
  if (name == "zca") return add_all("c");
  const std::vector<Extension>& modelled = all_extensions();
  if (const auto found = std::ranges::find(modelled, name, &Extension::name); found != modelled.end()) {
    isa.extensions.add(found->id);
    isa.extensions.add(found->implies);
  } else if (name == "u") {
    throw InputError("ISA string `{}`: user mode is not an extension; set `user_mode = true` in [core]", text);
  } else if (static const std::regex unmodelled(kUnmodelled); std::regex_match(name, unmodelled)) {
    if (std::ranges::count(isa.untested, name) == 0) isa.untested.push_back(name);
  } else {
    std::vector<std::string> known(modelled.size());
    std::ranges::transform(modelled, known.begin(), [](const Extension& e) { return std::string(e.name); });
    throw InputError("ISA string `{}`: unknown extension `{}`{}", text, name,
                     name.size() > 1 ? suggestion(name, known) : "");
  }
}

// Removes a trailing version such as "2" or "2p1".
std::string without_version(const std::string& name) {
  static const std::regex version("[0-9]+(p[0-9]+)?$");
  return std::regex_replace(name, version, "");
}

}  // namespace

Isa Isa::parse(std::string_view text) {
  constexpr std::size_t kLongest = 1000;
  if (text.size() > kLongest) throw InputError("an ISA string has at most {} characters", kLongest);
  const std::string lower = lower_case(text);
  std::smatch match;
  static const std::regex whole(R"(\s*rv(32|64)([ieg])([0-9]+(p[0-9]+)?)?(\w*)\s*)");
  if (!std::regex_match(lower, match, whole)) {
    throw InputError("ISA string `{}`: expected rv32 or rv64, then i, e or g, as in rv32imc_zicsr", text);
  }
  Isa isa;
  isa.xlen = match[1] == "32" ? 32 : 64;
  isa.embedded = match[2] == "e";
  if (match[2] == "g") add_extension(isa, "g", text);
  const std::string rest = match[5];
  static const std::regex token("[zsx][a-z0-9]+|[^_]([0-9]+(p[0-9]+)?)?");
  for (std::sregex_iterator it(rest.begin(), rest.end(), token), end; it != end; ++it) {
    const std::string name = it->str();
    if (name == "su") {
      add_extension(isa, "u", text);
    } else {
      add_extension(isa, without_version(name), text);
    }
  }
  if (isa.has(Ext::zaamo) && isa.has(Ext::zalrsc)) isa.extensions.add(Ext::a);
  return isa;
}

Isa Isa::widest(unsigned xlen) {
  Isa isa{xlen};
  for (const Extension& each : all_extensions()) {
    if (each.id != Ext::sdext) isa.extensions.add(each.id);
  }
  return isa;
}

std::string Isa::name() const {
  std::string text = fmt::format("rv{}{}", xlen, embedded ? 'e' : 'i');
  ExtSet implied;
  for (const Extension& each : all_extensions()) {
    if (!has(each.id) || implied.has(each.id)) continue;
    const bool letter = each.name.size() == 1;
    if (letter) implied.add(each.implies);
    text += fmt::format("{}{}", letter ? "" : "_", each.name);
  }
  return text;
}

}  // namespace rvscout
