// `worker`: one of a cluster's jobs. Only the scripts that a run writes call it.
#include "jobs/cluster/batch.hpp"
#include "options.hpp"

namespace rvscout {

void add_worker(CLI::App& app, int& status) {
  const auto files = std::make_shared<BatchFiles>();
  app.add_option("folder", files->dir, "The folder that it shares with the run")->required();
  app.add_option("batch", files->name, "The name of its batch")->required();
  app.callback([files, &status] { status = run_batch(*files) ? kClean : kToolFailed; });
}

}  // namespace rvscout
