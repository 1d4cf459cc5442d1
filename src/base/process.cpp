#include "base/process.hpp"

#include <fcntl.h>
#include <sched.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/spawn.hpp"

namespace rvscout {

Completed run_process(const std::vector<std::string>& arguments, const std::filesystem::path& dir) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw ToolError("cannot make a pipe: {}", std::strerror(errno));
  const Descriptor reader(ends[0]);
  pid_t pid = 0;
  {
    const Descriptor writer(ends[1]);
    Spawn spawn(arguments, dir, writer.get());
    spawn.check(spawn.start(pid));
  }
  Completed done;
  std::array<char, 65536> buffer{};
  for (ssize_t n = 0; (n = TEMP_FAILURE_RETRY(read(reader.get(), buffer.data(), buffer.size()))) > 0;) {
    done.output.append(buffer.data(), n);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  done.status = status_of(status);
  return done;
}

unsigned processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace rvscout
