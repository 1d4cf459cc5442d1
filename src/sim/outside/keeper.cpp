#include "sim/outside/keeper.hpp"

#include "sim/outside/tools.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kUnclaimed = "latest";

class Keeper final : public Queue {
 public:
  Keeper(std::unique_ptr<Queue> queue, JobLoader& loader, fs::path dir)
      : queue_(std::move(queue)), loader_(loader), dir_(std::move(dir)) {}
  ~Keeper() override {
    queue_.reset();
    forget_unclaimed(dir_);
    // An error names the folder of its job. The others were only cut short.
    std::error_code in_use;
    if (std::uncaught_exceptions() == 0) fs::remove_all(dir_ / "jobs", in_use);
  }

  void submit(Job job) override { queue_->submit(std::move(job)); }
  bool is_ready(int milliseconds) override { return queue_->is_ready(milliseconds); }
  [[nodiscard]] std::size_t in_flight() const override { return queue_->in_flight(); }

  std::pair<Job, Outcome> take() override {
    // One bug may fail thousands of programs, and a finding can be replayed.
    constexpr i64 kMostFailed = 20;
    auto taken = queue_->take();
    const fs::path files = unclaimed(dir_, loader_.load(taken.first));
    if (!fs::exists(files)) return taken;
    const fs::path folder = dir_ / (taken.second.failure ? "failed" : "databases");
    fs::create_directories(folder);
    const bool full = taken.second.failure && std::distance(fs::directory_iterator(folder), {}) >= kMostFailed;
    // A resumed run repeats its last few programs.
    if (full || fs::exists(folder / files.filename())) {
      fs::remove_all(files);
    } else {
      fs::rename(files, folder / files.filename());
    }
    return taken;
  }

 private:
  std::unique_ptr<Queue> queue_;
  JobLoader& loader_;
  fs::path dir_;
};

}  // namespace

fs::path unclaimed(const fs::path& dir, const Program& program) { return dir / kUnclaimed / program_name(program); }

void leave_unclaimed(const fs::path& dir, const Program& program, const fs::path& files) {
  const fs::path place = unclaimed(dir, program);
  // A database keeps its name, as tools go by its extension.
  const fs::path moved = files.parent_path() == fs::absolute(dir) / "jobs" ? place : place / files.filename();
  fs::create_directories(moved.parent_path());
  std::error_code error;
  fs::rename(files, moved, error);
  // The same program may have run before.
  if (error && !fs::exists(moved)) throw fs::filesystem_error("cannot keep", files, moved, error);
}

void forget_unclaimed(const fs::path& dir) {
  std::error_code in_use;
  fs::remove_all(dir / kUnclaimed, in_use);
}

std::unique_ptr<Queue> with_keeper(std::unique_ptr<Queue> queue, JobLoader& loader, fs::path dir) {
  return std::make_unique<Keeper>(std::move(queue), loader, std::move(dir));
}

}  // namespace rvscout
