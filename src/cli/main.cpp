// Parses the command line, and turns errors into exit statuses.
#include <fmt/format.h>

#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "options.hpp"
#include "run/study/study.hpp"
#include "search/strategy.hpp"

namespace rvscout {
namespace {

void add_target_options(CLI::App& app, TargetName& target) {
  app.add_option("--source-dir", target.source_dir, "Take the RTL from this checkout of the core")->type_name("DIR");
  app.add_option(
         "--simulator", target.simulator,
         fmt::format("Run on another simulator: {}, or a file of commands", fmt::join(simulator_templates(), ", ")))
      ->type_name("NAME");
}

void add_jobs(CLI::App& app, unsigned& jobs) {
  add_number(app, "--jobs", jobs, "Simulations at a time; the default is one a processor", whole_number(1, 1024));
}

template <class Field>
void add_time(CLI::App& app, const std::string& name, Field& seconds, const std::string& help) {
  app.add_option(name, seconds, help)
      ->check([](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? "" : "expected a time above zero";
      })
      ->transform(CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}})
                      .description(""))
      ->type_name("TIME");
}

void add_simulate_options(CLI::App& app, SimulateArguments& arguments) {
  RunOptions& options = arguments.run;
  Budget& budget = options.budget;
  add_number(app, "--programs", budget.programs, "Stop after this many programs", whole_number(1));
  add_number(app, "--cycles", budget.cycles, "Stop after this many cycles", whole_number(1));
  add_time(app, "--time", budget.seconds, "Stop after this long, as in 90s, 5m or 8h");
  app.add_option("--fail-under", arguments.fail_under,
                 "Exit with 1 if code coverage, or that of a kind such as line or functional, ends below this")
      ->allow_extra_args(false)
      ->type_name("[KIND=]PERCENT");
  app.add_flag("--fail-fast", budget.until_finding, "Stop at the first finding");
  app.add_option("--out", arguments.out, "Folder for the results; the default is a new one in runs/")->type_name("DIR");
  app.add_flag("--overwrite", arguments.overwrite, "Replace the results that rvscout wrote in the folder");
  add_jobs(app, options.jobs);
  add_target_options(app, arguments.target);
  CLI::Option* launcher =
      app.add_option("--launcher", options.cluster.launcher,
                     "Send the simulations to a cluster: slurm, lsf, or a command that takes a script")
          ->type_name("COMMAND");
  add_number(app, "--batch", options.cluster.batch, "Programs in each of the cluster's jobs", whole_number(1, 4096))
      ->needs(launcher)
      ->capture_default_str();
  app.add_flag("--spike", options.simulator.against_spike, "Hold each program against Spike too, from the PATH");
  app.add_flag("--exact-counts", options.simulator.exact_counts, "Keep Verilator's own hit counts");
  app.add_flag("!--no-diagnosis", options.simulator.diagnoses,
               "Report a first failure as a finding, even if the wiring looks wrong");
  app.add_option("--baseline", options.baselines, "A coverage file whose points count as covered")
      ->allow_extra_args(false)
      ->type_name("FILE");
}

void add_search_options(CLI::App& app, Search& search) {
  add_number(app, "--window", search.window, "Programs in flight, which also limits --jobs", whole_number(1, 4096))
      ->capture_default_str();
  app.add_flag("--whole-programs", search.whole_programs, "Learn from one sample of coverage for each program");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "rvscout " RVSCOUT_VERSION);
    app_.footer("Exit status: 0 nothing found, 1 findings, 2 wrong input, 3 a tool failed or the work was cut short.");
    app_.require_subcommand(0, 1);
    add_run(*app_.add_subcommand("run", "Generate programs, run them on a core, and learn from its coverage"));
    add_check(*app_.add_subcommand("check", "Run your own ELF files on a core, checking every instruction"));
    add_replay(*app_.add_subcommand("replay", "Run a finding again, on the RTL as it is now"));
    add_suite(*app_.add_subcommand("suite", "Write a short regression suite with a run's coverage and findings"));
    add_study(*app_.add_subcommand("study", "Compare strategies over many seeds"));
    add_gen(*app_.add_subcommand("gen", "Write programs to files"));
    add_init(*app_.add_subcommand("init", "Write a target file for your core, from its ports and behaviour"));
    add_iss(*app_.add_subcommand("iss", "Run a program on the reference model alone"), status_);
    add_report(*app_.add_subcommand("report", "Write a run's HTML report, or one for several runs"), status_);
    add_coverage(*app_.add_subcommand("coverage", "Show, merge and convert coverage files"), status_);
    add_compare(*app_.add_subcommand("compare", "Find the first difference between two traces"), status_);
    add_testbench(*app_.add_subcommand("testbench", "Write a target's testbench for any simulator"), status_);
    add_targets(*app_.add_subcommand("targets", "List the built-in targets, or print one"));
    add_worker(*app_.add_subcommand("worker", "Run one of a cluster's jobs")->group(""), status_);
    add_manual(app_);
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
    app.footer("With no --programs, --cycles or --time, it stops when little is left to find.");
    app.add_option("target", run_.target.name, kTargetHelp)->capture_default_str();
    Search& search = run_.search;
    search.strategy = strategy_names().front();
    app.add_option("--strategy", search.strategy, "How programs are chosen")
        ->check(CLI::IsMember(strategy_names()))
        ->capture_default_str();
    add_number(app, "--seed", search.seed, "The same seed gives the same run", whole_number(0, ~u64{0}))
        ->capture_default_str();
    app.add_option("--from", run_.from, "Start from this run's programs and model")->type_name("RUN");
    app.add_flag("--resume", run_.resume, "Go on with the run in --out, or start one if there is none");
    add_simulate_options(app, run_);
    add_time(app, "--checkpoint-every", run_.checkpoint_seconds,
             "The most work that a kill can lose; the default is 5s");
    add_search_options(app, search);
    add_number(app, "--program-cycles", search.program_cycles, "About how long scout makes each program",
               whole_number(1, 1'000'000));
    app.add_option("--save-programs", run_.save_programs, "Write every program to this folder")->type_name("DIR");
    app.callback([this, &app] {
      for (const CLI::Option* option : app.parse_order()) run_.given.insert(option->get_name());
      status_ = run_command(run_);
    });
  }

  void add_check(CLI::App& app) {
    app.add_option("target", check_.target.name, kTargetHelp)->required();
    app.add_option("program", programs_, "ELF files, or folders of them such as a suite")->required();
    add_number(app, "--max-instructions", check_.run.simulator.instruction_limit, "A longer program has hung",
               whole_number(1))
        ->capture_default_str();
    add_simulate_options(app, check_);
    app.callback([this] { status_ = check_command(check_, programs_); });
  }

  void add_replay(CLI::App& app) {
    app.add_option("finding", replay_.finding, "A finding's folder")->required();
    app.add_flag("--waves", replay_.waves, "Write waves.fst there, and name the time to look at");
    app.add_option("--target", replay_.target.name, "Another target than the run's");
    add_target_options(app, replay_.target);
    app.callback([this] { status_ = replay_command(replay_); });
  }

  void add_suite(CLI::App& app) {
    app.add_option("run", suite_.run, "A run's folder")->required();
    app.add_option("--out", suite_.out, "Folder for the programs; the default is suite/ in the run's")
        ->type_name("DIR");
    app.add_flag("--overwrite", suite_.overwrite, "Replace the programs that rvscout wrote in the folder");
    app.add_option("--target", suite_.target.name, "Another target than the run's");
    add_target_options(app, suite_.target);
    add_jobs(app, suite_.jobs);
    app.callback([this] { status_ = suite_command(suite_); });
  }

  void add_study(CLI::App& app) {
    app.add_option("targets", study_.targets, "Target files, or names of built-in targets")->required();
    app.add_option("--strategies", study_.strategies, "The first is held against the rest. NAME:N runs only N seeds")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->capture_default_str();
    add_number(app, "--seeds", study_.seeds, "Runs of each", whole_number(1, 1000))->capture_default_str();
    add_number(app, "--first-seed", study_.search.seed, "The others follow it", whole_number(0))->capture_default_str();
    add_number(app, "--cycles", study_.cycles, "The budget of each run", whole_number(1))->capture_default_str();
    app.add_flag("--equal-programs", study_.equal_programs, "Make scout's programs as long as the second strategy's");
    add_search_options(app, study_.search);
    add_jobs(app, study_.jobs);
    app.add_option("--out", study_.out, "Folder for the results; runs that it holds are not repeated")
        ->type_name("DIR")
        ->capture_default_str();
    app.callback([this] { status_ = run_study(study_) ? kClean : kFindings; });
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
    app.add_flag("--overwrite", gen_.overwrite, "Replace the programs that rvscout wrote in the folder");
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

  void add_targets(CLI::App& app) {
    CLI::Option* named =
        app.add_option("name", shown_target_, "Print this target's file, or this simulator's template");
    const CLI::Option* sources =
        app.add_flag("--sources")->description("Print the folder of its sources instead")->needs(named);
    app.callback([this, sources] {
      if (sources->count() != 0) return fmt::print("{}\n", obtain_sources(load_target(shown_target_).rtl).string());
      if (std::ranges::count(simulator_templates(), shown_target_) != 0) {
        return fmt::print("{}", simulator_template(shown_target_));
      }
      if (!shown_target_.empty()) return fmt::print("{}", built_in_target(shown_target_));
      for (const std::string& name : built_in_targets()) {
        fmt::print("{:<10} {}\n", name, split(built_in_target(name), "\n").front().substr(2));
      }
    });
  }

  CLI::App app_{"rvscout finds bugs and closes coverage in RISC-V cores.", "rvscout"};
  RunArguments run_;
  SimulateArguments check_;
  ReplayArguments replay_;
  SuiteArguments suite_;
  StudyPlan study_;
  std::vector<std::string> programs_;
  GenArguments gen_;
  std::vector<std::string> formats_;
  InitArguments init_;
  std::string shown_target_;
  int status_ = kClean;
};

}  // namespace
}  // namespace rvscout

int main(int argc, char** argv) {
  // A limit on the size of files then fails a write, as a full disk does.
  std::signal(SIGXFSZ, [](int) {});
  try {
    return rvscout::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rvscout: %s\n", error.what());
    return dynamic_cast<const rvscout::InputError*>(&error) != nullptr ? rvscout::kBadInput : rvscout::kToolFailed;
  }
}
