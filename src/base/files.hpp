// Whole-file reading and writing.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/bits.hpp"
#include "base/process.hpp"

namespace rvscout {

namespace fs = std::filesystem;

// Throws InputError if the file is unreadable or larger than `limit` bytes.
std::string read_file(const fs::path& path, u64 limit = u64{1} << 30);

// Creates missing folders. The file appears whole, or stays as it was. Throws ToolError.
void write_file(const fs::path& path, std::string_view bytes);

// Makes the folder that the user named. Returns whether it is new. Throws InputError.
bool make_folder(const fs::path& path);

// Where built models and downloaded cores live: $RVSCOUT_CACHE, or the user's cache folder.
fs::path cache_dir();

// Waits for other processes that hold the file. Closing the result lets go of it.
Descriptor lock_file(const fs::path& path);

// Makes the cache entry `dir` unless it exists. `fill` works in a scratch folder that is renamed
// when it returns, so an entry is whole or absent. Other processes wait, and then share it.
void make_once(const fs::path& dir, const std::function<void(const fs::path&)>& fill);

// 32 hexadecimal digits that identify the bytes.
std::string digest(std::string_view bytes);

}  // namespace rvscout
