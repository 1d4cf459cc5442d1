// `testbench`: a target's testbench, for any simulator.
#include "sim/external/portable.hpp"

#include "base/error.hpp"
#include "base/output_folder.hpp"
#include "check/judge/judge.hpp"
#include "jobs/queue.hpp"
#include "options.hpp"
#include "sim/simulator.hpp"

namespace rvscout {
namespace {

struct TestbenchArguments {
  TargetName target;
  std::vector<std::string> programs;
  std::string out;
  bool overwrite = false;
};

int testbench_command(const TestbenchArguments& arguments) {
  const Target target = load_target(arguments.target);
  const fs::path out = arguments.out;
  std::map<fs::path, std::string> stimuli;
  JobLoader loader(target);
  for (const std::string& path : arguments.programs) {
    const fs::path name = fs::path(path).filename().replace_extension("stimulus");
    if (stimuli.contains(name)) throw InputError("{}: two programs would both become {}", path, name.string());
    const Program& program = loader.load(path);
    stimuli[name] =
        to_stimulus(target, program, instruction_limit(program.schedule, Simulator::Options{}.instruction_limit));
  }
  const Elaboration elaboration = elaborate_if_possible(target.rtl, obtain_sources(target.rtl));
  if (!elaboration.design) fmt::print(stderr, "{}\n", loss_notice(elaboration));
  std::vector<NewFile> files = testbench_files(target, elaboration.design.get(), out);
  for (auto& [name, text] : stimuli) files.push_back({out / name, std::move(text)});
  std::vector<fs::path> paths(files.size());
  std::ranges::transform(files, paths.begin(), &NewFile::path);
  OutputFolder folder(out);
  folder.require_replaceable(paths, arguments.overwrite);
  folder.write(files);
  fmt::print("Wrote the testbench for {} to {}\n", target.name, arguments.out);
  fmt::print("Compile it there from files.f, with rvscout_tb as the top, and run it with +stimulus=FILE +trace=FILE\n");
  return kClean;
}

}  // namespace

void add_testbench(CLI::App& app, int& status) {
  const auto arguments = std::make_shared<TestbenchArguments>();
  app.add_option("target", arguments->target.name, "A target file, or the name of a built-in target")->required();
  app.add_option("programs", arguments->programs, "ELF files. Each becomes a NAME.stimulus for the testbench");
  app.add_option("--out", arguments->out, "The folder to write to")->required()->type_name("DIR");
  app.add_option("--source-dir", arguments->target.source_dir, "Take the RTL from this checkout of the core")
      ->type_name("DIR");
  app.add_flag("--overwrite", arguments->overwrite, "Replace a testbench that rvscout wrote in the folder");
  app.callback([arguments, &status] { status = testbench_command(*arguments); });
}

}  // namespace rvscout
