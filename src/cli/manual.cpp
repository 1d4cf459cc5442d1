// Each command's examples, and the man page, which is made from the same definitions as --help.
#include <fmt/format.h>

#include "options.hpp"

namespace rvscout {
namespace {

struct Example {
  std::string_view command;  // empty for the first page of help
  std::string_view purpose;
  std::string_view arguments;
};

constexpr auto kExamples = std::to_array<Example>({
    {"", "Ten seconds on the demo core", "run --time 10s"},
    {"", "Write a target file for your own core", "init --top my_core rtl/*.sv"},
    {"", "Then search it for bugs", "run my_core.toml"},
    {"run", "Two minutes on a built-in core", "ibex --time 2m"},
    {"run", "In CI: a fixed budget, and no further than the first finding",
     "my_core.toml --seed 7 --programs 5000 --fail-fast --out runs/ci"},
    {"run", "A night's run, which the same command takes up again after a kill",
     "my_core.toml --time 8h --out runs/night --resume"},
    {"run", "Build on what an earlier run learned", "my_core.toml --from runs/my_core-1"},
    {"run", "On another simulator, across a cluster",
     "my_core.toml --simulator xcelium --launcher slurm --jobs 100 --window 300"},
    {"check", "Directed tests", "my_core.toml tests/*.elf"},
    {"check", "A suite, on another checkout of the core", "ibex runs/ibex-1/suite --source-dir ../ibex"},
    {"replay", "See whether a fix has worked", "runs/my_core-1/findings/1"},
    {"replay", "Look at its waves", "runs/my_core-1/findings/1 --waves"},
    {"suite", "Keep a run as a regression suite", "runs/my_core-1 --out regression"},
    {"study", "Hold the learner against unguided generation", "demo ibex --strategies scout,swarm --seeds 10"},
    {"gen", "Self-checking programs for any RV32IMC core", "--isa rv32imc_zicsr --count 10 --out programs"},
    {"gen", "For $readmemh, with all that a target has", "my_core.toml --length 5000 --format hex,asm --out programs"},
    {"init", "From source files", "--top my_core rtl/*.sv"},
    {"init", "From a file list, with a macro and a parameter", "--top my_core -f core.f -D RVFI -G XLEN=32"},
    {"iss", "Print each instruction", "test.elf --trace"},
    {"iss", "With a target's own CSRs and choices", "test.elf --target ibex"},
    {"iss", "Check a trace from your own simulation", "test.elf --target my_core.toml --check trace.log"},
    {"report", "Make a run's page again", "runs/ibex-1"},
    {"report", "Lay two runs' curves over each other", "runs/ibex-1 runs/ibex-2 --out both.html"},
    {"coverage", "The totals of two files together", "first.dat second.dat"},
    {"coverage", "For a script", "coverage.info --json"},
    {"coverage", "For genhtml", "coverage.dat --out coverage.info"},
    {"compare", "Spike's commit log against a core's trace", "spike.log trace_core_00000000.log"},
    {"testbench", "With one program to run on it", "my_core.toml test.elf --out testbench"},
    {"targets", "List them", ""},
    {"targets", "Print one, to start your own from", "ibex"},
});

void add_examples(CLI::App& app, std::string_view command) {
  std::string lines;
  for (const Example& example : kExamples) {
    if (example.command != command) continue;
    const std::string words = fmt::format("{} {}", command, example.arguments);
    lines += fmt::format("\n  # {}\n  rvscout {}", example.purpose, trimmed(words));
  }
  const std::string before = app.get_footer();
  if (!lines.empty()) app.footer(fmt::format("{}{}Examples:{}", before, before.empty() ? "" : "\n\n", lines));
}

// Text that roff prints as it is, also at the start of a line.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      case '\n': escaped += ' '; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

// Indented lines keep their layout. A line that `said` starts with is left out.
std::string paragraphs(const std::string& text, const std::string& said = "") {
  std::string page;
  for (const std::string_view line : split(text, "\n")) {
    if (said.starts_with(line)) continue;
    page += line.starts_with(' ') ? fmt::format(".br\n{}\n", roff(line)) : fmt::format(".PP\n{}\n", roff(line));
  }
  return page;
}

std::string option_entry(const CLI::Option& option) {
  // A validator's list of choices follows the type's name, and needs places to break.
  const std::string type = option.get_expected_min() == 0 ? "" : option.get_type_name();
  const std::vector<std::string_view> parts = split(type, "{}");
  std::string text = option.get_description() + ".";
  if (parts.size() > 1) text += fmt::format(" One of {}.", fmt::join(split(parts[1], ","), ", "));
  if (!option.get_default_str().empty()) text += fmt::format(" The default is {}.", option.get_default_str());
  if (option.get_required()) text += " Required.";
  const std::string name = option.get_positional() ? option.get_name(true) : option.get_name(false, true);
  const std::string value = option.get_positional() ? "" : type.substr(0, type.find(':'));
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name.substr(0, name.find('{'))), roff(value), roff(text));
}

std::string options_and_footer(const CLI::App& app) {
  const bool is_command = app.get_parent() != nullptr;
  std::string page;
  for (const CLI::Option* option : app.get_options()) {
    const bool repeats = is_command && option == app.get_help_ptr();
    if (!option->get_group().empty() && !repeats) page += option_entry(*option);
  }
  return page + paragraphs(app.get_footer(), is_command ? app.get_parent()->get_footer() : "");
}

constexpr std::string_view kLastSections = R"(.SH ENVIRONMENT
.TP
.B RVSCOUT_CACHE
The folder for built models and downloaded cores.
The default is rvscout in $XDG_CACHE_HOME, or else in \(ti/.cache.
.SH SEE ALSO
.BR verilator (1),
and the manual in share/doc/rvscout under the prefix that holds this page.
)";

std::string man_page(const CLI::App& app) {
  std::string page = fmt::format(
      ".TH RVSCOUT 1 \"\" \"{}\"\n.nh\n.ad l\n.SH NAME\nrvscout \\- find bugs and close coverage in RISC-V cores\n"
      ".SH SYNOPSIS\n.B rvscout\n.I command\n.RI [ arguments ]\n.SH DESCRIPTION\n{}\n{}.SH COMMANDS\n",
      app.version(), roff(app.get_description()), options_and_footer(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    const std::string usage = CLI::Formatter().make_usage(command, "rvscout " + command->get_name());
    page += fmt::format(".SS {}\n{}.\n{}{}", command->get_name(), roff(command->get_description()), paragraphs(usage),
                        options_and_footer(*command));
  }
  return page += kLastSections;
}

}  // namespace

void add_manual(CLI::App& app) {
  add_examples(app, "");
  for (CLI::App* command : app.get_subcommands({})) add_examples(*command, command->get_name());
  const auto print_page = [&app] {
    fmt::print("{}", man_page(app));
    throw CLI::Success();
  };
  app.add_flag_callback("--man-page", print_page)->group("");
  // For testing the examples.
  const CLI::Option* parse_only = app.add_flag("--parse-only")->group("");
  app.parse_complete_callback([parse_only] {
    if (parse_only->count() != 0) throw CLI::Success();
  });
}

}  // namespace rvscout
