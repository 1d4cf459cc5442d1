// Parses the command line, and turns errors into exit statuses.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "strategy/strategy.hpp"

namespace rvscout {
namespace {

// CLI11 alone would wrap a negative number around, and read "010" as octal.
CLI::Validator whole_number(u64 lowest, u64 highest = std::numeric_limits<i64>::max()) {
  return {[=](std::string& text) -> std::string {
            const std::optional<i64> value = parse_integer(text);
            if (!value || text.starts_with('-') || static_cast<u64>(*value) < lowest ||
                static_cast<u64>(*value) > highest) {
              return fmt::format("found `{}`, but expected a whole number from {} to {}", text, lowest, highest);
            }
            text = std::to_string(static_cast<u64>(*value));
            return "";
          },
          ""};
}

template <class Field>
CLI::Option* add_number(CLI::App& app, const std::string& name, Field& field, const std::string& help,
                        CLI::Validator range) {
  return app.add_option(name, field, help)->transform(std::move(range))->type_name("N");
}

void add_simulate_options(CLI::App& app, SimulateArguments& arguments) {
  app.add_option("--out", arguments.out, "Folder for the results; the default is a new one in runs/")->type_name("DIR");
  app.add_flag("--overwrite", arguments.overwrite, "Replace the results that the folder holds");
  add_number(app, "--jobs", arguments.jobs, "Simulations at a time; the default is one a processor",
             whole_number(1, 1024));
  app.add_option("--source-dir", arguments.source_dir, "Take the RTL from this checkout of the core")->type_name("DIR");
  app.add_flag("--exact-counts", arguments.testbench.exact_counts, "Keep Verilator's own hit counts");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "rvscout " RVSCOUT_VERSION);
    app_.footer("Exit status: 0 nothing found, 1 findings, 2 wrong input, 3 a tool failed.");
    app_.require_subcommand(0, 1);
    add_run(*app_.add_subcommand("run", "Generate programs, run them on a core, and learn from its coverage"));
    add_check(*app_.add_subcommand("check", "Run your own ELF files on a core, checking every instruction"));
    add_gen(*app_.add_subcommand("gen", "Write programs to files"));
    add_init(*app_.add_subcommand("init", "Write a target file for your core, from its ports and behaviour"));
    add_iss(*app_.add_subcommand("iss", "Run a program on the reference model alone"));
    add_targets(*app_.add_subcommand("targets", "List the built-in targets, or print one"));
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kClean : kBadInput;
    }
    if (app_.get_subcommands().empty()) throw InputError("name a command\n\n{}", app_.help());
    return status_;
  }

 private:
  static constexpr const char* kTargetHelp = "A target file, or the name of a built-in target";

  void add_run(CLI::App& app) {
    app.add_option("target", simulate_.target, kTargetHelp)->capture_default_str();
    search_.strategy = strategy_names().front();
    app.add_option("--strategy", search_.strategy, "How programs are chosen")
        ->check(CLI::IsMember(strategy_names()))
        ->capture_default_str();
    add_number(app, "--seed", search_.seed, "The same seed gives the same run", whole_number(0, ~u64{0}))
        ->capture_default_str();
    add_number(app, "--programs", search_.budget.programs, "Stop after this many programs", whole_number(1));
    add_number(app, "--cycles", search_.budget.cycles, "Stop after this many cycles", whole_number(1));
    app.add_option("--time", search_.budget.seconds, "Stop after this long, as in 90s, 5m or 8h; with no budget, 60s")
        ->check(CLI::PositiveNumber.description(""))
        ->transform(CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}})
                        .description(""))
        ->type_name("TIME");
    add_number(app, "--window", search_.window, "Programs in flight, which also limits --jobs", whole_number(1, 4096))
        ->capture_default_str();
    add_simulate_options(app, simulate_);
    app.callback([this] { status_ = run_command(simulate_, search_); });
  }

  void add_check(CLI::App& app) {
    app.add_option("target", simulate_.target, kTargetHelp)->required();
    app.add_option("programs", programs_, "ELF files")->required();
    add_number(app, "--max-instructions", simulate_.testbench.instruction_limit, "A longer program has hung",
               whole_number(1))
        ->capture_default_str();
    add_simulate_options(app, simulate_);
    app.callback([this] { status_ = check_command(simulate_, programs_); });
  }

  void add_gen(CLI::App& app) {
    const std::map<std::string, FileFormat> formats{
        {"elf", FileFormat::elf}, {"asm", FileFormat::assembly}, {"hex", FileFormat::hex}, {"bin", FileFormat::binary}};
    CLI::Option* target = app.add_option("target", gen_.target, kTargetHelp)->capture_default_str();
    app.add_option("--isa", gen_.isa, "Write self-checking programs for any core with this ISA")->excludes(target);
    add_number(app, "--count", gen_.count, "Programs", whole_number(1, 100'000'000))->capture_default_str();
    add_number(app, "--length", gen_.length, "Instructions in each body", whole_number(1, Generator::kLongestProgram))
        ->capture_default_str();
    add_number(app, "--seed", gen_.seed, "The same seed gives the same files", whole_number(0, ~u64{0}))
        ->capture_default_str();
    add_number(app, "--jobs", gen_.jobs, "Threads; the default is one a processor", whole_number(1, 1024));
    app.add_option("--out", gen_.out, "Folder for the programs")->type_name("DIR")->required();
    app.add_flag("--overwrite", gen_.overwrite, "Write over programs that the folder holds");
    app.add_option("--format", formats_, "The default is elf")->delimiter(',')->check(CLI::IsMember(formats));
    app.callback([this, formats] {
      if (!formats_.empty()) gen_.formats.clear();
      for (const std::string& name : formats_) gen_.formats.push_back(formats.at(name));
      status_ = gen_command(gen_);
    });
  }

  void add_init(CLI::App& app) {
    const auto repeatable = [&](const std::string& name, std::vector<std::string>& values, const char* type,
                                const char* help) {
      app.add_option(name, values, help)->allow_extra_args(false)->type_name(type);
    };
    app.add_option("--top", init_.rtl.top, "The core's top module")->type_name("MODULE")->required();
    app.add_option("files", init_.rtl.files, "Its sources, with packages first")->check(CLI::ExistingFile);
    repeatable("-f", init_.lists, "LIST", "A file list, with paths from the current folder");
    repeatable("-F", init_.relative_lists, "LIST", "A file list, with paths from its own folder");
    repeatable("-I", init_.rtl.include_dirs, "DIR",
               "A folder with included files, or with modules under their own names");
    repeatable("-D", init_.rtl.defines, "NAME[=VALUE]", "A macro");
    repeatable("-G", init_.rtl.parameters, "NAME=VALUE", "A parameter of the top module");
    repeatable("--tie", init_.ties, "PORT=NUMBER", "An input to hold at a value");
    app.add_option("--isa", init_.isa, "What the core should implement; the default is what it is found to");
    app.add_option("--out", init_.out, "The default is MODULE.toml")->type_name("FILE");
    app.add_flag("--overwrite", init_.overwrite, "Replace that file");
    app.callback([this] { status_ = init_command(init_); });
  }

  void add_iss(CLI::App& app) {
    app.add_option("program", iss_.program, "An ELF file")->required();
    CLI::Option* target = app.add_option("--target", iss_.target, "Behave as this target does");
    app.add_option("--isa", iss_.isa, "The default is every extension that rvscout has")->excludes(target);
    app.add_flag("--trace", iss_.trace, "Print each instruction and what it did");
    add_number(app, "--max-instructions", iss_.instruction_limit, "A longer program has hung", whole_number(1))
        ->capture_default_str();
    app.callback([this] { status_ = iss_command(iss_); });
  }

  void add_targets(CLI::App& app) {
    app.add_option("name", shown_target_, "Print this target's file");
    app.callback([this] {
      if (!shown_target_.empty()) return fmt::print("{}", built_in_target(shown_target_));
      for (const std::string& name : built_in_targets()) {
        fmt::print("{:<10} {}\n", name, split(built_in_target(name), "\n").front().substr(2));
      }
    });
  }

  CLI::App app_{"rvscout finds bugs and closes coverage in RISC-V cores.", "rvscout"};
  SimulateArguments simulate_;
  Search search_;
  std::vector<std::string> programs_;
  GenArguments gen_;
  std::vector<std::string> formats_;
  InitArguments init_;
  IssArguments iss_;
  std::string shown_target_;
  int status_ = kClean;
};

}  // namespace
}  // namespace rvscout

int main(int argc, char** argv) {
  try {
    return rvscout::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rvscout: %s\n", error.what());
    return dynamic_cast<const rvscout::InputError*>(&error) != nullptr ? rvscout::kBadInput : rvscout::kToolFailed;
  }
}
