// File lists, and what Verilator writes.
#include "base/text.hpp"
#include "design/attach/file_list.hpp"
#include "harness.hpp"
#include "sim/external/log.hpp"
#include "sim/verilator/fast/rewrite.hpp"

namespace rvscout::fuzz {
namespace {

// Whether a file list might lead out of its folder: by `..`, an absolute path, or any variable but RVS*.
bool may_leave(std::string_view list) {
  for (std::size_t at = 0; at + 1 < list.size(); ++at) {
    const std::string_view next = list.substr(at + 1, 4);
    const bool in_word = at != 0 && std::isalpha(static_cast<unsigned char>(list[at - 1])) != 0;
    if (list[at] == '/' && !in_word && !mentions("/* \t\r\n", next.substr(0, 1))) return true;
    if (list[at] == '$' && !next.starts_with("RVS") && next != "{RVS" && next != "(RVS") return true;
  }
  return mentions(list, "..") || mentions(list, "RVSC");
}

}  // namespace

// The lists a.f and sub/b.f, beside a.v.
void feed_file_list(std::string_view input, const fs::path& dir) {
  if (may_leave(input)) return;
  const auto parts = parts_of(input, 2);
  write_file(dir / "a.f", parts[0]);
  write_file(dir / "sub/b.f", parts[1]);
  write_file(dir / "a.v", "");
  setenv("RVS", "sub", 1);
  // `-f` takes paths from the current folder.
  struct Return {
    fs::path to = fs::current_path();
    ~Return() {
      std::error_code ignored;
      fs::current_path(to, ignored);
    }
  } const back;
  fs::current_path(dir);
  Rtl rtl;
  read_file_list("a.f", dir, rtl);
}

// A model's code, and then a line of a simulator's log.
void feed_verilated(std::string_view input, const fs::path& dir) {
  const auto parts = parts_of(input, 2);
  if (!parts[1].empty()) {
    write_file(dir / "log", parts[1]);
    source_place(find_in_log(dir / "log", {"Error"}).value_or(""));
  }
  write_file(dir / "Vtop___024root.h", "\nclass Vtop___024root {\n    // INTERNAL VARIABLES\n};\n");
  write_file(dir / "Vtop__Syms.h", "uint32_t __Vcoverage[9];\n");
  write_file(dir / "Vtop___024root.cpp", parts[0]);
  if (const auto why = fast::rewrite_model(dir, "Verilator 5.006")) throw InputError("{}", *why);
}

}  // namespace rvscout::fuzz
