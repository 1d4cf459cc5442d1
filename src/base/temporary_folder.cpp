#include "base/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/error.hpp"

namespace rvscout {

TemporaryFolder::TemporaryFolder() {
  std::error_code unusable;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(unusable);
  std::string name = std::filesystem::absolute((unusable ? "/tmp" : parent) / "rvscout-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw ToolError("{}: cannot make the folder: {}", name, std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace rvscout
