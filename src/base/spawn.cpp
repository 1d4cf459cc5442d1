#include "base/spawn.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.hpp"

namespace rvscout {

Spawn::Spawn(std::vector<std::string> arguments, const std::filesystem::path& dir, int output)
    : arguments_(std::move(arguments)), argv_(arguments_.size() + 1) {
  for (std::size_t i = 0; i < arguments_.size(); ++i) argv_[i] = arguments_[i].data();
  posix_spawn_file_actions_init(&actions_);
  posix_spawn_file_actions_addchdir_np(&actions_, dir.c_str());
  posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions_, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions_, output, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions_, STDERR_FILENO + 1);
  posix_spawnattr_init(&attributes_);
}

Spawn::~Spawn() {
  posix_spawn_file_actions_destroy(&actions_);
  posix_spawnattr_destroy(&attributes_);
}

void Spawn::set_apart() {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes_, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes_, &signals);
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

int Spawn::start(pid_t& pid) { return posix_spawnp(&pid, argv_[0], &actions_, &attributes_, argv_.data(), environ); }

void Spawn::check(int error) const {
  if (error != 0)
    throw ToolError("cannot run {}: {}. Is it installed and on the PATH?", argv_[0], std::strerror(error));
}

}  // namespace rvscout
