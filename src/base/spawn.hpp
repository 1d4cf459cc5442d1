// The start of another program, made ready so that starting it allocates nothing.
#pragma once

#include <spawn.h>
#include <sys/wait.h>

#include <filesystem>
#include <string>
#include <vector>

namespace rvscout {

class Spawn {
 public:
  // It reads nothing, and prints to `output`.
  Spawn(std::vector<std::string> arguments, const std::filesystem::path& dir, int output);
  Spawn(const Spawn&) = delete;
  Spawn& operator=(const Spawn&) = delete;
  ~Spawn();

  // Gives it a process group of its own, and every signal's default.
  void set_apart();
  // Returns an error number.
  int start(pid_t& pid);
  // Throws ToolError unless that is 0.
  void check(int error) const;

 private:
  std::vector<std::string> arguments_;
  std::vector<char*> argv_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

// The exit status, or 128 plus the signal, from what waitpid gives.
inline int status_of(int raw) { return WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw); }

}  // namespace rvscout
