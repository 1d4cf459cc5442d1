#include "jobs/claiming.hpp"

#include "sim/external/program_files.hpp"
#include "sim/external/tools.hpp"

namespace rvscout {
namespace {

class ClaimingQueue final : public Queue {
 public:
  ClaimingQueue(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder, fs::path dir)
      : queue_(std::move(queue)), loader_(loader), folder_(folder), dir_(std::move(dir)) {}
  ~ClaimingQueue() override {
    queue_.reset();
    folder_.remove(dir_ / kUnclaimed);
    // An error names the folder of its job. The others were only cut short.
    if (std::uncaught_exceptions() == 0) folder_.remove(dir_ / Tools::kJobs);
  }

  void submit(Job job) override { queue_->submit(std::move(job)); }
  bool is_ready(int milliseconds) override { return queue_->is_ready(milliseconds); }
  [[nodiscard]] std::size_t in_flight() const override { return queue_->in_flight(); }

  std::pair<Job, Outcome> take() override {
    // One bug may fail thousands of programs, and a finding can be replayed.
    constexpr i64 kMostFailed = 20;
    auto taken = queue_->take();
    const fs::path files = unclaimed(dir_, loader_.load(taken.first));
    if (!fs::exists(files) || taken.second.cut_short) return taken;
    const fs::path folder = dir_ / (taken.second.failure ? kFailed : kDatabases);
    const bool full = taken.second.failure && std::ssize(entries_of(folder)) >= kMostFailed;
    // A resumed run repeats its last few programs.
    if (full || fs::exists(folder / files.filename())) {
      folder_.remove(files);
    } else {
      folder_.move(files, folder / files.filename());
    }
    return taken;
  }

 private:
  std::unique_ptr<Queue> queue_;
  JobLoader& loader_;
  OutputFolder& folder_;
  fs::path dir_;
};

}  // namespace

std::unique_ptr<Queue> with_claiming(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder,
                                     fs::path dir) {
  return std::make_unique<ClaimingQueue>(std::move(queue), loader, folder, std::move(dir));
}

}  // namespace rvscout
