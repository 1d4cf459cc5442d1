// Ways to feed any bytes to each parser, and its result to the code that uses it. See docs/fuzzing.md.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"

namespace rvscout::fuzz {

// It returns or throws InputError, whatever the input. It starts no program, and uses no files but
// those that it writes in `dir`.
using Harness = void (*)(std::string_view input, const fs::path& dir);

const std::map<std::string, Harness>& harnesses();

// The message, if the input is refused. Any other exception is a fault. Empties `dir` first.
std::optional<std::string> feed(Harness harness, std::string_view input, const fs::path& dir);

// An input that stands for several files has form feeds between them. Those that it lacks are empty.
std::vector<std::string_view> parts_of(std::string_view input, std::size_t count);

// Throws std::logic_error unless it holds.
void require(bool holds, const std::string& what);

// For a step that may refuse an input which later steps can still use.
template <class Step>
void attempt(Step&& step) {
  try {
    step();
  } catch (const InputError&) {
  }
}

void feed_target(std::string_view input, const fs::path& dir);
void feed_assembly(std::string_view input, const fs::path& dir);
void feed_elf(std::string_view input, const fs::path& dir);
void feed_schedule(std::string_view input, const fs::path& dir);
void feed_trace(std::string_view input, const fs::path& dir);
void feed_coverage(std::string_view input, const fs::path& dir);
void feed_run(std::string_view input, const fs::path& dir);
void feed_file_list(std::string_view input, const fs::path& dir);
void feed_verilated(std::string_view input, const fs::path& dir);

}  // namespace rvscout::fuzz
