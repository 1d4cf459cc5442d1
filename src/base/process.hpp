// Running other programs. Arguments go as a list, never through a shell.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace rvscout {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }
  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
};

struct Completed {
  int status = 0;      // the exit status, or 128 plus the signal
  std::string output;  // standard output and standard error together
};

// Runs a program from the PATH in `dir`, to its end. Throws ToolError if it cannot start.
Completed run_process(const std::vector<std::string>& arguments, const std::filesystem::path& dir = ".");

// The processors that this process may use.
unsigned processor_count();

}  // namespace rvscout
