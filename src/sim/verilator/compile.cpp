#include "sim/verilator/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "sim/verilator/cached_binary.hpp"

namespace rvscout {
namespace {

using Task = std::function<void()>;
using Names = std::vector<std::string>;

constexpr std::string_view kFlags =
    "-std=gnu++20 -w -fPIC -fvisibility=hidden -fno-lifetime-dse -DVM_COVERAGE=1 -DVM_SC=0";
constexpr const char* kHot = "-O2";
constexpr const char* kRuntime = "-O1";
constexpr const char* kCold = "-O0";

// The models in a shared cache are told apart by their flags, so these may follow the processor.
std::string all_flags() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return std::string(kFlags) + " -mavx2 -mbmi -mbmi2";
#endif
  return std::string(kFlags);
}

std::vector<NewFile> harness_files(const fs::path& dir) {
  std::vector<NewFile> files;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("harness/") || path.ends_with("/rvscout_verilator.h")) {
      files.push_back({dir / fs::path(path).filename(), std::string(text)});
    }
  }
  return files;
}

void run_compiler(const Names& arguments, const fs::path& dir) {
  constexpr std::size_t kLongest = 4000;
  Names command{"g++"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Completed done = run_process(command, dir);
  if (done.status != 0)
    throw ToolError("cannot compile the model in {}:\n{}", dir.string(), done.output.substr(0, kLongest));
}

void run_all(const std::vector<Task>& tasks) {
  std::atomic<std::size_t> next = 0;
  on_threads(processor_count(), [&] {
    for (std::size_t i = next++; i < tasks.size(); i = next++) tasks[i]();
  });
}

// The lists in Vtop_classes.mk, each of the form "NAME += \" and then one indented word a line.
std::map<std::string, Names> source_lists(const fs::path& dir) {
  const std::string text = read_file(dir / "Vtop_classes.mk");
  std::map<std::string, Names> lists;
  std::string current;
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(line, " \t\\");
    if (words.empty()) continue;
    if (line.starts_with(words[0])) {
      current = words[0];
    } else {
      lists[current].emplace_back(words[0]);
    }
  }
  return lists;
}

// A restart builds the model's state again, but need not name its coverage points again.
void register_points_once(const fs::path& file) {
  constexpr std::string_view kCall = "    Vtop___024root___configure_coverage(this, first);";
  std::string text = read_file(file);
  const std::size_t at = text.find(kCall);
  if (at != std::string::npos) write_file(file, text.insert(at, "if (rvscout::harness::registering)"));
}

// Joins the sources into at most `count` files of like size, since each file pays for the headers.
Names bundle(Names sources, const fs::path& dir, std::string_view stem, std::size_t count) {
  constexpr u64 kWorthSplitting = 200'000;
  const auto size = [&](const std::string& name) { return fs::file_size(dir / (name + ".cpp")); };
  std::ranges::stable_sort(sources, std::greater{}, size);
  u64 total = 0;
  for (const std::string& source : sources) total += size(source);
  std::vector<std::pair<u64, std::string>> bundles(std::min<u64>({count, sources.size(), 1 + total / kWorthSplitting}));
  for (const std::string& source : sources) {
    auto& lightest = *std::ranges::min_element(bundles);
    lightest.first += size(source);
    lightest.second += fmt::format("#include \"{}.cpp\"\n", source);
  }
  Names names;
  for (const auto& each : bundles) {
    names.push_back(fmt::format("{}{}", stem, names.size()));
    write_file(dir / (names.back() + ".cpp"), each.second);
  }
  return names;
}

}  // namespace

// A home folder may be shared by machines with different compilers and C++ libraries.
std::string compile_recipe() {
  static const std::string compiler = run_process({"g++", "--version"}).output;
  std::string harness;
  for (const NewFile& file : harness_files("")) harness += file.bytes;
  return fmt::format("{} {} {} {} {} {}", compiler, all_flags(), kHot, kRuntime, kCold, digest(harness));
}

fs::path compile_model(const fs::path& dir, const fs::path& include, const std::string& version, bool waves) {
  write_files(harness_files(dir));
  Names flags{"-I" + include.string(), "-I" + (include / "vltstd").string(), "-I.", "-include", "hooks.hpp"};
  flags.emplace_back(waves ? "-DVM_TRACE=1" : "-DVM_TRACE=0");
  const std::string common = all_flags();
  for (const std::string_view flag : split(common, " ")) flags.emplace_back(flag);
  const auto compile = [flags, &dir](const fs::path& source, const char* level) {
    Names arguments = flags;
    arguments.insert(arguments.end(), {level, "-c", source.string()});
    run_compiler(arguments, dir);
  };

  auto lists = source_lists(dir);
  const auto joined = [&](const std::string& first, const std::string& second) {
    Names names = lists[first];
    names.insert(names.end(), lists[second].begin(), lists[second].end());
    return names;
  };
  // Only code that the fast path has understood, and so has rewritten already, is ours to change.
  if (fs::exists(dir / "marks.inc")) register_points_once(dir / "Vtop___024root__Slow.cpp");
  Names hot = joined("VM_CLASSES_FAST", "VM_SUPPORT_FAST");
  hot.emplace_back("harness");

  std::vector<Task> tasks;
  Names link{"-shared", "-Wl,--wrap=fopen", "-o", "model.so"};
  const auto add = [&](const Names& names, const char* level) {
    for (const std::string& name : names) {
      tasks.emplace_back([=] { compile(name + ".cpp", level); });
      link.push_back(name + ".o");
    }
  };
  add(bundle(hot, dir, "hot", processor_count()), waves ? kCold : kHot);
  // The run-time library is the same for every model.
  for (const std::string& name : joined("VM_GLOBAL_FAST", "VM_GLOBAL_SLOW")) {
    const fs::path shared =
        cache_dir() / "runtime" /
        digest(fmt::format("{}\n{}\n{}\n{}", version, compile_recipe(), fmt::join(flags, " "), name)).append(".o");
    const char* level = name == "verilated" ? kRuntime : kCold;
    tasks.emplace_back([=, &include, &dir] {
      const Descriptor lock = lock_file(fs::path(shared).replace_extension("lock"));
      if (is_intact(shared)) return;
      compile(include / (name + ".cpp"), level);
      cache_binary(dir / (name + ".o"), shared);
    });
    link.push_back(shared);
  }
  add(bundle(joined("VM_CLASSES_SLOW", "VM_SUPPORT_SLOW"), dir, "cold", processor_count()), kCold);
  run_all(tasks);
  link.insert(link.end(), {"-pthread", "-latomic"});
  if (waves) link.insert(link.end(), {"-lz", "-llz4"});
  run_compiler(link, dir);
  return dir / "model.so";
}

}  // namespace rvscout
