// Another program that runs beside us, with a time limit. Neither it nor anything that it starts
// outlives this object, or this process however it dies.
#pragma once

#include <optional>

#include "base/process.hpp"

namespace rvscout {

class Child {
 public:
  static constexpr int kTimedOut = 124;  // as timeout(1) has it

  // What it leaves running when it ends by itself, as a launcher may its job.
  enum class Leftovers : bool { end, stay };

  // Runs a program from the PATH in `dir`, and appends all that it prints to `log`. No limit is 0
  // seconds. Throws ToolError if it cannot start.
  Child(const std::vector<std::string>& arguments, const std::filesystem::path& dir, const std::filesystem::path& log,
        unsigned seconds = 0, Leftovers leftovers = Leftovers::end);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Both give the exit status, or 128 plus the signal.
  std::optional<int> poll();
  int wait();
  // Asks it to end, without waiting.
  void stop() const;

 private:
  void reap(int options);

  pid_t guard_ = 0;
  std::optional<int> status_;
};

}  // namespace rvscout
