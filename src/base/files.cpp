#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <xxhash.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/error.hpp"

namespace rvscout {

std::string read_file(const fs::path& path, u64 limit) {
  std::error_code error;
  const u64 size = fs::file_size(path, error);
  if (error) throw InputError("{}: cannot read: {}", path.string(), error.message());
  if (size > limit) throw InputError("{}: {} bytes is past the limit of {}", path.string(), size, limit);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  // Renaming would replace a link or a device, and not write to it.
  const fs::file_status status = fs::symlink_status(path);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path written = in_place ? path : fs::path(path.string() + ".partial");
  std::ofstream file(written, std::ios::binary);
  file << bytes;
  file.close();
  if (file && (in_place || std::rename(written.c_str(), path.c_str()) == 0)) return;
  const int error = errno;
  if (!in_place) unlink(written.c_str());
  throw ToolError("{}: cannot write: {}", path.string(), std::strerror(error));
}

bool make_folder(const fs::path& path) {
  std::error_code error;
  const bool made = fs::create_directories(path, error);
  if (error) throw InputError("{}: cannot make the folder: {}", path.string(), error.message());
  return made;
}

fs::path cache_dir() {
  if (const char* dir = std::getenv("RVSCOUT_CACHE")) return fs::absolute(dir);
  if (const char* dir = std::getenv("XDG_CACHE_HOME")) return fs::absolute(dir) / "rvscout";
  if (const char* dir = std::getenv("HOME")) return fs::absolute(dir) / ".cache" / "rvscout";
  throw InputError("HOME is not set: set RVSCOUT_CACHE to a folder for built models");
}

Descriptor lock_file(const fs::path& path) {
  fs::create_directories(path.parent_path());
  Descriptor lock(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
  if (lock.get() < 0 || flock(lock.get(), LOCK_EX) != 0) {
    throw ToolError("{}: cannot lock: {}", path.string(), std::strerror(errno));
  }
  return lock;
}

void make_once(const fs::path& dir, const std::function<void(const fs::path&)>& fill) {
  if (fs::exists(dir)) return;
  const Descriptor lock = lock_file(dir.string() + ".lock");
  if (fs::exists(dir)) return;
  const fs::path scratch = dir.string() + ".partial";
  fs::remove_all(scratch);
  fs::create_directories(scratch);
  fill(scratch);
  fs::rename(scratch, dir);
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace rvscout
