// Whole-file reading and writing.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bits.hpp"
#include "base/process.hpp"

namespace rvscout {

namespace fs = std::filesystem;

// Throws InputError if the file is unreadable or larger than `limit` bytes.
std::string read_file(const fs::path& path, u64 limit = u64{1} << 30);

// At most the first `size` bytes. Throws InputError.
std::string read_start(const fs::path& path, std::size_t size);

// Added to a file's name until the file is whole. No user would give a file of theirs this ending.
constexpr std::string_view kPartialSuffix = ".rvscout-partial";

// Creates missing folders. The file appears whole, or stays as it was. It replaces whatever has that
// name, so a file in a folder of the user's goes through OutputFolder instead. Throws ToolError.
void write_file(const fs::path& path, std::string_view bytes);

// Makes the folder that the user named. Returns whether it is new. Throws InputError.
bool make_folder(const fs::path& path);

// The entries of a folder, in order. There are none if it is absent.
std::vector<fs::path> entries_of(const fs::path& folder);
// Only those whose names match the regular expression.
std::vector<fs::path> entries_of(const fs::path& folder, const char* names);

// Where built models and downloaded cores live: $RVSCOUT_CACHE, or the user's cache folder.
fs::path cache_dir();

// Waits for other processes that hold the file. Closing the result lets go of it.
Descriptor lock_file(const fs::path& path);

// Makes the cache entry `dir` unless it exists. `fill` works in a scratch folder that is renamed
// when it returns, so an entry is whole or absent. Other processes wait, and then share it.
void make_once(const fs::path& dir, const std::function<void(const fs::path&)>& fill);

// 32 hexadecimal digits that identify the bytes.
std::string digest(std::string_view bytes);
// The digest of a file's contents. It is empty if they cannot be read.
std::string digest_of_file(const fs::path& path);

// A file that is yet to be written.
struct NewFile {
  fs::path path;
  std::string bytes;
  bool is_link = false;  // a symbolic link, to the path in `bytes`
};
void write_files(const std::vector<NewFile>& files);

}  // namespace rvscout
