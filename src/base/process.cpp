#include "base/process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace rvscout {

Completed run_process(const std::vector<std::string>& arguments, const std::filesystem::path& dir) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw ToolError("cannot make a pipe: {}", std::strerror(errno));
  const Descriptor reader(ends[0]);
  pid_t pid = 0;
  {
    const Descriptor writer(ends[1]);
    std::vector<std::string> copies = arguments;
    std::vector<char*> argv(copies.size() + 1);
    for (std::size_t i = 0; i < copies.size(); ++i) argv[i] = copies[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, dir.c_str());
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, writer.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, writer.get(), STDERR_FILENO);
    const int error = posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw ToolError("cannot run {}: {}. Is it installed and on the PATH?", arguments[0], std::strerror(error));
    }
  }
  Completed done;
  std::array<char, 65536> buffer{};
  for (ssize_t n = 0; (n = TEMP_FAILURE_RETRY(read(reader.get(), buffer.data(), buffer.size()))) > 0;) {
    done.output.append(buffer.data(), n);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  done.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return done;
}

unsigned processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace rvscout
