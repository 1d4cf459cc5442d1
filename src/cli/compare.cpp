// `compare`: the first difference between two traces.
#include "check/trace/compare.hpp"

#include "options.hpp"

namespace rvscout {
namespace {

struct CompareArguments {
  std::string first;
  std::string second;
  bool prefix = false;
};

int compare_command(const CompareArguments& arguments) {
  const std::unique_ptr<TraceReader> first = open_trace(arguments.first);
  const std::unique_ptr<TraceReader> second = open_trace(arguments.second);
  const Comparison comparison = compare_traces(*first, *second, arguments.prefix);
  if (comparison.verdict == Comparison::Verdict::incomplete) {
    throw InputError("the traces cannot be compared to their ends\n{}", trimmed(comparison.report));
  }
  fmt::print("{}", comparison.report);
  return comparison.verdict == Comparison::Verdict::equal ? kClean : kFindings;
}

}  // namespace

void add_compare(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<CompareArguments>();
  app.footer(
      "It reads Spike's commit log, the tracers of Ibex and CV32E40P, riscv-dv's CSV and rvscout's RVFI text.\n"
      "Exit status: 0 equal, 1 different, 2 a trace is wrong, empty or cut off.");
  app.add_option("first", arguments->first, "A trace")->type_name("TRACE")->required();
  app.add_option("second", arguments->second, "Another, in any format")->type_name("TRACE")->required();
  app.add_flag("--prefix", arguments->prefix, "Compare only as far as both go");
  app.callback([arguments, &status] { status = compare_command(*arguments); });
}

}  // namespace rvscout
