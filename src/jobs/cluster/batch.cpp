#include "jobs/cluster/batch.hpp"

#include <condition_variable>
#include <fstream>
#include <random>
#include <thread>

#include "base/error.hpp"
#include "jobs/message.hpp"
#include "jobs/pool/pool.hpp"

namespace rvscout {

namespace {

Setup load_setup(const fs::path& path) {
  Setup setup;
  std::string dir;
  from_bytes(read_file(path), setup.target.name, setup.target.source_dir, setup.target.simulator, setup.digest,
             setup.options.exact_counts, setup.options.instruction_limit, setup.options.against_spike,
             setup.options.cycle_limit, dir, setup.shared);
  setup.options.dir = dir;
  return setup;
}

// Shows that the job is alive, and ends it once nobody wants its results.
std::jthread keep_pulse(const BatchFiles& files) {
  return std::jthread([files](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    do {
      std::error_code unknown;
      if (!fs::exists(files.tasks(), unknown) && !unknown) _exit(0);
      std::ofstream(files.pulse()) << std::random_device()();
    } while (
        !std::condition_variable_any().wait_for(lock, stop, BatchFiles::kPulse, [&] { return stop.stop_requested(); }));
  });
}

std::vector<Outcome> run_tasks(const BatchFiles& files) {
  const Setup setup = load_setup(files.setup());
  const Target target = load_target(setup.target);
  if (target.digest != setup.digest) throw InputError("{} has changed since the run began", setup.target.name);
  std::vector<Job> tasks;
  from_bytes(read_file(files.tasks()), tasks);
  const auto simulator = Simulator::join(target, setup.options, setup.shared);
  JobLoader loader(target);
  Pool pool(*simulator, loader, 1);
  const std::jthread pulse = keep_pulse(files);
  std::vector<Outcome> outcomes;
  for (Job& job : tasks) {
    pool.submit(std::move(job));
    outcomes.push_back(pool.take().second);
  }
  return outcomes;
}

}  // namespace

void save(const fs::path& path, const Setup& setup) {
  write_file(path, to_bytes(setup.target.name, setup.target.source_dir, setup.target.simulator, setup.digest,
                            setup.options.exact_counts, setup.options.instruction_limit, setup.options.against_spike,
                            setup.options.cycle_limit, fs::absolute(setup.options.dir).string(), setup.shared));
}

void save(const fs::path& path, const std::vector<Job>& tasks) { write_file(path, to_bytes(tasks)); }

// Two jobs may have the same batch, so each writes under a name of its own first.
void save(const fs::path& path, const BatchResults& results) {
  const fs::path own = fmt::format("{}.{}", path.string(), std::random_device()());
  write_file(own, to_bytes(results.outcomes, results.error));
  fs::rename(own, path);
}

BatchResults load_results(const fs::path& path) {
  BatchResults results;
  from_bytes(read_file(path, ~u64{0}), results.outcomes, results.error);
  return results;
}

bool run_batch(const BatchFiles& files) {
  if (!fs::exists(files.tasks())) return true;
  BatchResults results;
  try {
    results.outcomes = run_tasks(files);
  } catch (const std::exception& error) {
    results.error = error.what();
  }
  if (fs::exists(files.tasks())) save(files.results(), results);
  return results.error.empty();
}

}  // namespace rvscout
