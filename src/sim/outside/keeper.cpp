#include "sim/outside/keeper.hpp"

#include "sim/outside/tools.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kUnclaimed = "latest";
constexpr std::string_view kFailed = "failed";
constexpr std::string_view kDatabases = "databases";

class Keeper final : public Queue {
 public:
  Keeper(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder, fs::path dir)
      : queue_(std::move(queue)), loader_(loader), folder_(folder), dir_(std::move(dir)) {}
  ~Keeper() override {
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

fs::path unclaimed(const fs::path& dir, const Program& program) { return dir / kUnclaimed / program_name(program); }

void leave_unclaimed(const fs::path& dir, const Program& program, const fs::path& files) {
  const fs::path place = unclaimed(dir, program);
  // A database keeps its name, as tools go by its extension.
  const fs::path moved = files.parent_path() == fs::absolute(dir) / Tools::kJobs ? place : place / files.filename();
  fs::create_directories(moved.parent_path());
  std::error_code error;
  fs::rename(files, moved, error);
  // The same program may have run before.
  if (error && !fs::exists(moved)) throw fs::filesystem_error("cannot keep", files, moved, error);
}

void lend_for_programs(OutputFolder& folder, const fs::path& dir) {
  for (const std::string_view name : {Tools::kJobs, kUnclaimed}) folder.lend(dir / name);
}

void forget_programs(OutputFolder& folder, const fs::path& dir) {
  for (const std::string_view name : {Tools::kJobs, kUnclaimed}) folder.remove(dir / name);
}

std::vector<fs::path> claimed_folders(const fs::path& dir) {
  const char* names = "p[0-9a-f]{16}";
  std::vector<fs::path> folders = entries_of(dir / kFailed, names);
  std::ranges::copy(entries_of(dir / kDatabases, names), std::back_inserter(folders));
  return folders;
}

std::unique_ptr<Queue> with_keeper(std::unique_ptr<Queue> queue, JobLoader& loader, OutputFolder& folder,
                                   fs::path dir) {
  return std::make_unique<Keeper>(std::move(queue), loader, folder, std::move(dir));
}

}  // namespace rvscout
