#include "jobs/claiming.hpp"
#include "jobs/cluster/spool.hpp"
#include "jobs/pool/pool.hpp"

namespace rvscout {

std::unique_ptr<Queue> open_queue(const Target& target, Simulator& simulator, const Simulator::Options& options,
                                  JobLoader& loader, const Cluster& cluster, unsigned workers) {
  std::unique_ptr<Queue> queue;
  if (cluster.launcher.empty()) {
    queue = std::make_unique<Pool>(simulator, loader, workers);
  } else {
    const auto share = [&](const fs::path& dir) {
      return Setup{target.named, target.digest, options, simulator.share(dir)};
    };
    queue = std::make_unique<Spool>(
        *options.folder, options.dir / "cluster",
        Spool::Settings{launcher_words(cluster.launcher), fs::read_symlink("/proc/self/exe"), workers, cluster.batch},
        share);
  }
  return target.commands ? with_claiming(std::move(queue), loader, *options.folder, options.dir) : std::move(queue);
}

}  // namespace rvscout
