#include "base/embedded.hpp"
#include "base/files.hpp"

namespace rvscout {

fs::path unpack_embedded(std::string_view prefix) {
  std::string all;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(prefix)) (all += path) += text;
  }
  fs::path dir = cache_dir() / "built-in" / digest(all);
  make_once(dir, [&](const fs::path& scratch) {
    for (const auto& [path, text] : embedded_files()) {
      if (path.starts_with(prefix)) write_file(scratch / path, text);
    }
  });
  return dir;
}

}  // namespace rvscout
