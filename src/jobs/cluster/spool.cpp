#include "jobs/cluster/spool.hpp"

#include <fmt/format.h>
#include <wordexp.h>

#include <fstream>
#include <random>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sim/external/log.hpp"

namespace rvscout {
namespace {

constexpr std::chrono::milliseconds kPoll{20};
constexpr unsigned kMostFailures = 5;

// Empty if there is no such file.
std::string first_word(const fs::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

// Inside `sbatch` or `salloc`, a step takes all of its node's processors unless it is `--exact`, and
// all of the memory that the job asked for with `--mem`. The other steps would then wait. A step
// with `--mem=0` shares that memory, but a job with it would take its whole node's.
std::vector<std::string> srun_words(const std::vector<std::string>& given) {
  std::vector<std::string> words{"srun",    "--nodes=1",         "--ntasks=1", "--cpus-per-task=1",
                                 "--exact", "--job-name=rvscout"};
  const auto sets_memory = [](const std::string& word) {
    return word.starts_with("--mem") && !word.starts_with("--mem-bind");
  };
  const bool holds_memory = std::getenv("SLURM_JOB_ID") != nullptr && std::getenv("SLURM_MEM_PER_NODE") != nullptr;
  if (holds_memory && std::ranges::none_of(given, sets_memory)) words.emplace_back("--mem=0");
  return words;
}

}  // namespace

std::vector<std::string> launcher_words(const std::string& text) {
  wordexp_t found{};
  if (wordexp(text.c_str(), &found, WRDE_NOCMD | WRDE_UNDEF) != 0) {
    throw InputError("--launcher: `{}` is not a plain command. Quote any of ( ) < > | ; & within it", text);
  }
  std::vector<std::string> words(found.we_wordv, found.we_wordv + found.we_wordc);
  wordfree(&found);
  if (words.empty()) throw InputError("--launcher: expected slurm, lsf or a command");
  const std::map<std::string, std::vector<std::string>> known{
      {"slurm", srun_words(words)}, {"lsf", {"bsub", "-K", "-J", "rvscout", "-o", "/dev/null"}}};
  if (const auto name = known.find(words[0]); name != known.end()) {
    words.insert(words.erase(words.begin()), name->second.begin(), name->second.end());
  }
  // It runs in the shared folder.
  if (mentions(words[0], "/")) words[0] = fs::absolute(words[0]);
  return words;
}

Spool::Spool(OutputFolder& folder, const fs::path& dir, Settings settings,
             const std::function<Setup(const fs::path&)>& share)
    : folder_(folder),
      dir_(fs::absolute(dir)),
      settings_(std::move(settings)),
      tag_(fmt::format("{:08x}", std::random_device()())) {
  folder.lend(dir_);
  folder.require_ours(BatchFiles{dir_}.setup());
  fs::create_directories(dir_ / BatchFiles::kDone);
  save(BatchFiles{dir_}.setup(), share(dir_));
}

Spool::~Spool() {
  for (auto& [name, batch] : batches_) retire(batch);
  for (const auto& launcher : leaving_) launcher->stop();
  leaving_.clear();
  folder_.remove(dir_);
}

void Spool::submit(Job job) {
  jobs_.push_back(std::move(job));
  submitted_ = true;
  send(false);
}

void Spool::send(bool partial_too) {
  while (batches_.size() < settings_.workers) {
    const u64 count = std::min<u64>(settings_.batch, taken_ + jobs_.size() - sent_);
    if (count == 0 || (count < settings_.batch && !partial_too)) return;
    const BatchFiles files{dir_, fmt::format("{}-{}", tag_, sent_)};
    const auto first = jobs_.begin() + static_cast<i64>(sent_ - taken_);
    std::vector<Job> tasks(first, first + static_cast<i64>(count));
    for (Job& task : tasks) {
      if (auto* path = std::get_if<std::string>(&task)) *path = fs::absolute(*path);
    }
    save(files.tasks(), tasks);
    write_file(files.script(), fmt::format("#!/bin/sh\nexec {} worker {} {} >>{} 2>&1\n", shell_word(settings_.binary),
                                           shell_word(dir_), files.name, shell_word(files.log())));
    fs::permissions(files.script(), fs::perms::owner_exec, fs::perm_options::add);
    launch(batches_[files.name] = {.first = sent_, .files = files, .patience = settings_.start});
    sent_ += count;
  }
}

// Some launchers hand their arguments to a shell, so the script's path has nothing of the user's in it.
void Spool::launch(Batch& batch) {
  std::vector<std::string> command = settings_.launcher;
  command.push_back("./" + batch.files.script().filename().string());
  fs::remove(batch.files.pulse());
  batch.pulse.clear();
  batch.launcher = std::make_unique<Child>(command, dir_, batch.files.log(), 0, Child::Leftovers::stay);
  batch.since = Clock::now();
}

bool Spool::is_ready(int milliseconds) {
  const Clock::time_point limit = Clock::now() + std::chrono::milliseconds(milliseconds);
  for (;; std::this_thread::sleep_for(kPoll)) {
    if (Clock::now() - collected_ >= kPoll) collect();
    // A batch is not held back for programs that will not come.
    send(!submitted_ || sent_ == taken_);
    if (outcomes_.contains(taken_)) return true;
    if (Clock::now() >= limit) return false;
  }
}

std::pair<Job, Outcome> Spool::take() {
  while (!is_ready(1000)) continue;
  submitted_ = false;
  std::pair result{std::move(jobs_.front()), std::move(outcomes_.extract(taken_++).mapped())};
  jobs_.pop_front();
  return result;
}

// Listing a folder makes a network file system look again, which asking for one file need not.
void Spool::collect() {
  collected_ = Clock::now();
  for (auto& [name, batch] : batches_) watch(batch);
  for (const fs::directory_entry& entry : fs::directory_iterator(dir_ / BatchFiles::kDone)) {
    const auto found = batches_.find(entry.path().filename());
    if (found == batches_.end()) continue;
    Batch& batch = found->second;
    BatchResults results = load_results(entry.path());
    fs::remove(entry.path());
    if (!results.error.empty()) {
      lose(batch, results.error);
      continue;
    }
    for (u64 number = batch.first; Outcome & outcome : results.outcomes) outcomes_[number++] = std::move(outcome);
    retire(batch);
    batches_.erase(found);
  }
  std::erase_if(leaving_, [](const auto& launcher) { return launcher->poll().has_value(); });
}

void Spool::watch(Batch& batch) {
  const Clock::time_point now = Clock::now();
  if (!batch.launcher) {
    if (now >= batch.since) launch(batch);
    return;
  }
  const std::optional<int> status = batch.launcher->poll();
  if (status.value_or(0) != 0 && !fs::exists(batch.files.results())) {
    return lose(batch, fmt::format("`{}` ended with status {}:\n{}", settings_.launcher[0], status.value_or(0),
                                   end_of_log(batch.files.log())));
  }
  if (now - batch.looked < std::min<Clock::duration>(BatchFiles::kPulse, settings_.silence / 4)) return;
  batch.looked = now;
  // Its contents, and not its date, as clocks differ.
  if (std::string pulse = first_word(batch.files.pulse()); !pulse.empty() && pulse != batch.pulse) {
    batch.pulse = std::move(pulse);
    batch.since = now;
  }
  if (fs::exists(batch.files.results())) return;
  if (!batch.pulse.empty() && now - batch.since > settings_.silence) {
    lose(batch, "it showed no sign of life:\n" + end_of_log(batch.files.log()));
  } else if (batch.pulse.empty() && status && now - batch.since > batch.patience) {
    // The first keeps its place in the cluster's queue.
    batch.patience *= 2;
    launch(batch);
  }
}

void Spool::lose(Batch& batch, const std::string& why) {
  if (++batch.failures == kMostFailures) {
    throw ToolError("a cluster job failed {} times. The last time, {}", kMostFailures, why);
  }
  fmt::print(stderr, "A cluster job was lost, and will be sent again: {}\n", why.substr(0, why.find('\n')));
  if (batch.launcher) leaving_.emplace_back(std::move(batch.launcher))->stop();
  batch.since = Clock::now() + settings_.pause * (1U << (batch.failures - 1));
}

void Spool::retire(Batch& batch) {
  const BatchFiles& files = batch.files;
  std::error_code in_use;
  for (const fs::path& path : {files.tasks(), files.script(), files.pulse(), files.log()}) fs::remove(path, in_use);
  if (batch.launcher) leaving_.push_back(std::move(batch.launcher));
}

}  // namespace rvscout
