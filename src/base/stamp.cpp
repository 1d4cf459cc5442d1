#include "base/stamp.hpp"

#include <fmt/core.h>
#include <sys/xattr.h>

namespace rvscout {
namespace {

constexpr const char* kAttribute = "user.rvscout";

std::string state_of(const fs::path& path) {
  return fmt::format("{} {}", fs::file_size(path), fs::last_write_time(path).time_since_epoch().count());
}

}  // namespace

void stamp(const fs::path& path) {
  if (!has_contents(path)) return;
  const std::string state = state_of(path);
  setxattr(path.c_str(), kAttribute, state.data(), state.size(), 0);
}

bool is_stamped(const fs::path& path) {
  const std::string state = state_of(path);
  std::string stamped(state.size(), '\0');
  return getxattr(path.c_str(), kAttribute, stamped.data(), stamped.size()) >= 0 && stamped == state;
}

bool has_contents(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && !fs::is_empty(path);
}

}  // namespace rvscout
