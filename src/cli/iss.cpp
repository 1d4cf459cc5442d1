// `iss`: the reference model alone, or beside a trace or Spike.
#include <fmt/core.h>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/stamp.hpp"
#include "check/checker/describe.hpp"
#include "check/trace/play.hpp"
#include "check/trace/spike.hpp"
#include "check/trace/writer.hpp"
#include "design/target/target.hpp"
#include "options.hpp"

namespace rvscout {
namespace {

struct IssArguments {
  std::string program;
  std::string target;
  std::string isa;  // in place of the target
  bool trace = false;
  std::string out;
  bool overwrite = false;
  std::string format = "rvfi";
  std::string check;
  std::string reference = "rvscout";
  u64 instruction_limit = 1'000'000'000;
};

Profile choose_profile(const IssArguments& arguments, const Program& program) {
  if (!arguments.target.empty()) return load_target(arguments.target).profile;
  CoreOptions options;
  options.isa = arguments.isa.empty() ? Isa::widest(program.xlen) : Isa::parse(arguments.isa);
  options.machine_mode = options.user_mode = options.isa.has(Ext::zicsr);
  options.pmp_entries = options.machine_mode ? 16 : 0;
  options.misaligned = Misaligned::whole;
  return Profile(options);
}

std::unique_ptr<TraceWriter> make_writer(const IssArguments& arguments, unsigned xlen) {
  if (arguments.out.empty()) return nullptr;
  std::error_code absent;
  if (fs::equivalent(arguments.out, arguments.program, absent)) {
    throw InputError("{}: the trace would replace the program", arguments.out);
  }
  if (has_contents(arguments.out) && !is_stamped(arguments.out) && !arguments.overwrite) {
    throw InputError(
        "{}: it exists, and rvscout cannot tell that it wrote it. Choose another --out, or pass --overwrite.",
        arguments.out);
  }
  const TraceFormat format = arguments.format == "spike" ? TraceFormat::spike
                             : arguments.format == "csv" ? TraceFormat::csv
                                                         : TraceFormat::rvfi;
  return std::make_unique<TraceWriter>(arguments.out, format, xlen);
}

int run_program(const IssArguments& arguments, const Profile& profile, const Program& program) {
  const std::unique_ptr<TraceWriter> writer = make_writer(arguments, program.xlen);
  std::function<void(const Step&)> each;
  if (arguments.trace || writer) {
    each = [&](const Step& step) {
      if (arguments.trace) fmt::print("{}\n", describe(profile.set(), step));
      if (writer) writer->write(step);
    };
  }
  const LoneRun run = run_alone(profile, program, arguments.instruction_limit, each);
  if (writer) {
    writer->finish(run);
    stamp(arguments.out);
  }
  if (const std::optional<u64> code = run.exit_code) {
    fmt::print("{} after {} instructions\n", *code == 0 ? "Passed" : fmt::format("Failed with code {}", *code),
               run.instructions);
  } else if (run.stuck) {
    fmt::print("Stuck after {} instructions, at\n{}\n", run.instructions, describe(profile.set(), run.last));
  } else {
    fmt::print("Did not end in {} instructions\n", run.instructions);
  }
  return run.exit_code == 0 ? kClean : kFindings;
}

int report(const Failure& failure) {
  fmt::print("Failed: {}\n{}", failure.title, failure.detail);
  return kFindings;
}

int check_file(const std::string& path, const Profile& profile, const Program& program, u64 instruction_limit) {
  const std::unique_ptr<TraceReader> reader = open_trace(path);
  Judge judge(profile);
  const Visibility visibility = visibility_of(*reader);
  const bool is_traced = visibility.is_traced();
  judge.start(program, visibility, {.instructions = instruction_limit});
  const auto [verdict, boot_rom] = play_trace(*reader, judge);
  fmt::print("{} ({})\n", path, reader->traits().name());
  const auto note = [](u64 count, std::string_view noun, std::string_view what) {
    if (count != 0) fmt::print("   {} {}\n", counted(count, noun), what);
  };
  note(reader->traits().preamble, "line", "before the trace skipped");
  note(boot_rom, "instruction", "of Spike's boot ROM skipped");
  note(is_traced ? verdict.executed - verdict.compared : 0, "instruction", "left out by the format");
  note(verdict.unchecked.csr_reads + verdict.unchecked.custom_results, "value",
       "taken from the trace, as the model cannot predict it");
  if (verdict.failure) return report(*verdict.failure);
  fmt::print("Passed: the trace agrees with the model on {}\n",
             counted(verdict.compared, is_traced ? "instruction" : "store"));
  return kClean;
}

int check_with_spike(const IssArguments& arguments, const Profile& profile, const Program& program) {
  const SpikeVerdict verdict = check_against_spike(profile, program, arguments.instruction_limit);
  if (verdict.failure) return report(*verdict.failure);
  if (!verdict.stopped_by.empty()) {
    throw InputError("{}: Spike cannot be its reference. It agrees on the first {} of {}, but the next {}",
                     arguments.program, counted(verdict.compared), counted(verdict.instructions, "instruction"),
                     verdict.stopped_by);
  }
  fmt::print("Spike agrees with the model on {}\n", counted(verdict.compared, "instruction"));
  return kClean;
}

int iss_command(const IssArguments& arguments) {
  const Program program = read_elf(arguments.program);
  Profile profile = choose_profile(arguments, program);
  if (program.xlen != profile.isa.xlen) {
    throw InputError("{}: it is for RV{}, but the ISA is {}", arguments.program, program.xlen, profile.isa.name());
  }
  profile.reset_address = program.entry;
  if (arguments.reference == "spike" && check_with_spike(arguments, profile, program) != kClean) return kFindings;
  if (!arguments.check.empty()) return check_file(arguments.check, profile, program, arguments.instruction_limit);
  return run_program(arguments, profile, program);
}

}  // namespace

void add_iss(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<IssArguments>();
  app.add_option("program", arguments->program, "An ELF file")->required();
  CLI::Option* target = app.add_option("--target", arguments->target, "Behave as this target does");
  app.add_option("--isa", arguments->isa, "The default is every extension that rvscout has")->excludes(target);
  CLI::Option* trace = app.add_flag("--trace", arguments->trace, "Print each instruction and what it did");
  CLI::Option* out = app.add_option("--out", arguments->out, "Write a trace to this file")->type_name("FILE");
  app.add_flag("--overwrite", arguments->overwrite, "Replace that file even if rvscout did not write it")->needs(out);
  app.add_option("--format", arguments->format, "Of that trace: ours, Spike's commit log or riscv-dv's CSV")
      ->check(CLI::IsMember({"rvfi", "spike", "csv"}))
      ->needs(out)
      ->capture_default_str();
  app.add_option("--check", arguments->check, "Hold this trace of the program against the model")
      ->type_name("TRACE")
      ->check([](const std::string& path) { return path.empty() ? "name a file" : ""; })
      ->excludes(trace, out);
  app.add_option("--reference", arguments->reference, "With spike, first hold the model against Spike")
      ->check(CLI::IsMember({"rvscout", "spike"}))
      ->capture_default_str();
  add_number(app, "--max-instructions", arguments->instruction_limit, "A longer program has hung", whole_number(1))
      ->capture_default_str();
  app.callback([arguments, &status] { status = iss_command(*arguments); });
}

}  // namespace rvscout
