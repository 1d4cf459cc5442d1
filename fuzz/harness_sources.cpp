// File lists, Verilog, and what Verilator makes of it.
#include "base/text.hpp"
#include "coverage/holes/holes.hpp"
#include "design/attach/file_list.hpp"
#include "design/netlist/skim.hpp"
#include "design/netlist/top_module.hpp"
#include "harness.hpp"
#include "sim/external/log.hpp"
#include "sim/verilator/build.hpp"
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

// Both arms of a branch on each line, and a toggle of each name in the top and in the instance that it may name.
std::vector<Point> points_of(std::string_view source) {
  std::vector<Point> points;
  const u32 lines = std::ranges::count(source, '\n') + 1;
  for (u32 line = 1; line <= lines; ++line) {
    for (const char* arm : {"if", "else"}) {
      points.push_back({"branch", fmt::format("branch top {} @ {}", arm, line), "top", "top.sv", line, "top"});
    }
  }
  const Skim skim(source);
  const auto toggle = [&](const std::string& group, std::string_view name) {
    points.push_back({"toggle", fmt::format("toggle {}.{}", group, name), group, "top.sv", 1, "top"});
  };
  for (const std::string_view name : identifiers(source)) toggle("top", name);
  for (const auto& [instance, ports] : skim.instances) {
    for (const auto& [port, nets] : ports) toggle(fmt::format("top.{}", instance), port);
  }
  return points;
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

// top.sv, a.svh, and an expression in the module `top`.
void feed_top_module(std::string_view input, const fs::path& dir) {
  if (mentions(input, "\"/") || mentions(input, "../")) return;
  const auto parts = parts_of(input, 3);
  write_file(dir / "top.sv", parts[0]);
  write_file(dir / "a.svh", parts[1]);
  const Rtl rtl{.top = "top", .files = {"top.sv"}, .defines = {"RVFI", "WIDTH=32"}};
  std::ignore = read_top_module(rtl, dir).from_outside(parts[2], "dut");
}

void feed_skim(std::string_view input, const fs::path& dir) {
  const std::vector<Point> points = points_of(input);
  write_file(dir / "top.sv", input);
  apply_scope({}, points, "top", dir);
  std::vector<ShownPoint> shown;
  for (const Point& point : points) {
    const bool covered = std::hash<std::string>()(point.name) % 4 == 0;
    shown.push_back({point.kind, point.name, point.group, point.module, point.file, point.line, {}, covered});
  }
  Inventory inventory(shown);
  inventory.sources.emplace("top.sv", input);
  Facts facts;
  facts.add_idle_input("rst_ni");
  facts.parameters["Width"] = "0";
  std::size_t grouped = 0;
  for (const HoleGroup& group : group_holes(inventory, facts)) grouped += group.points.size();
  const std::size_t holes = std::ranges::count_if(shown, &ShownPoint::is_hole);
  require(grouped == holes, "each hole is in one group");
}

// A model's code, and then its ports or a line of a simulator's log.
void feed_verilated(std::string_view input, const fs::path& dir) {
  const auto parts = parts_of(input, 2);
  if (!parts[1].empty()) {
    declared_ports(std::string(parts[1]));
    write_file(dir / "log", parts[1]);
    source_place(find_in_log(dir / "log", {"Error"}).value_or(""));
  }
  write_file(dir / "Vtop___024root.h", "\nclass Vtop___024root {\n    // INTERNAL VARIABLES\n};\n");
  write_file(dir / "Vtop__Syms.h", "uint32_t __Vcoverage[9];\n");
  write_file(dir / "Vtop___024root.cpp", parts[0]);
  if (const auto why = fast::rewrite_model(dir, "Verilator 5.006")) throw InputError("{}", *why);
}

}  // namespace rvscout::fuzz
