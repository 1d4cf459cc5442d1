#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <regex>

#include "base/error.hpp"

namespace rvscout {
namespace {

std::string spelt(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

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

std::string read_start(const fs::path& path, std::size_t size) {
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(size));
  if (!file && !file.eof()) throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
  bytes.resize(file.gcount());
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  // Renaming would replace a link or a device, and not write to it.
  const fs::file_status status = fs::symlink_status(path);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path written = in_place ? path : fs::path(path).concat(kPartialSuffix);
  std::ofstream file(written, std::ios::binary);
  file << bytes;
  file.close();
  if (file && (in_place || std::rename(written.c_str(), path.c_str()) == 0)) return;
  const int error = errno;
  if (!in_place) unlink(written.c_str());
  throw ToolError("{}: cannot write: {}", path.string(), std::strerror(error));
}

void write_files(const std::vector<NewFile>& files) {
  for (const NewFile& file : files) {
    if (file.is_link) {
      fs::create_symlink(file.bytes, file.path);
    } else {
      write_file(file.path, file.bytes);
    }
  }
}

bool make_folder(const fs::path& path) {
  std::error_code error;
  const bool made = fs::create_directories(path, error);
  if (error) throw InputError("{}: cannot make the folder: {}", path.string(), error.message());
  return made;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), fs::directory_iterator{});
  std::ranges::sort(entries, {}, &fs::path::native);
  return entries;
}

std::vector<fs::path> entries_of(const fs::path& folder, const char* names) {
  const std::regex pattern(names);
  std::vector<fs::path> entries = entries_of(folder);
  std::erase_if(entries, [&](const fs::path& entry) { return !std::regex_match(entry.filename().string(), pattern); });
  return entries;
}

fs::path cache_dir() {
  if (const char* dir = std::getenv("RVSCOUT_CACHE")) return fs::absolute(dir);
  if (const char* dir = std::getenv("XDG_CACHE_HOME")) return fs::absolute(dir) / "rvscout";
  if (const char* dir = std::getenv("HOME")) return fs::absolute(dir) / ".cache" / "rvscout";
  throw InputError("HOME is not set: set RVSCOUT_CACHE to a folder for built models");
}

Descriptor lock_file(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  Descriptor lock(error ? -1 : open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
  if (lock.get() < 0 || flock(lock.get(), LOCK_EX) != 0) {
    const bool in_cache = path.native().starts_with(cache_dir().native());
    throw ToolError(
        "{}: cannot write or lock: {}{}", path.string(), error ? error.message() : std::strerror(errno),
        in_cache ? ". The cache lacks what is needed: set RVSCOUT_CACHE to a folder that can be written" : "");
  }
  return lock;
}

void make_once(const fs::path& dir, const std::function<void(const fs::path&)>& fill) {
  if (fs::exists(dir)) return;
  const Descriptor lock = lock_file(dir.string() + ".lock");
  if (fs::exists(dir)) return;
  const fs::path scratch = fs::path(dir).concat(kPartialSuffix);
  fs::remove_all(scratch);
  fs::create_directories(scratch);
  fill(scratch);
  fs::rename(scratch, dir);
}

std::string digest(std::string_view bytes) { return spelt(XXH3_128bits(bytes.data(), bytes.size())); }

std::string digest_of_file(const fs::path& path) {
  constexpr std::size_t kChunk = 1 << 16;
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return "";
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, kChunk> chunk; file.read(chunk.data(), kChunk).gcount() != 0;) {
    XXH3_128bits_update(state.get(), chunk.data(), file.gcount());
  }
  return file.eof() ? spelt(XXH3_128bits_digest(state.get())) : "";
}

}  // namespace rvscout
