// rvscout_fuzz --harness=NAME --scratch=DIR [libFuzzer's arguments]. libFuzzer ignores these two.
#include <cstdlib>
#include <span>

#include "harness.hpp"

namespace {

using namespace rvscout;

struct Choice {
  fuzz::Harness harness = nullptr;
  fs::path dir;
} choice;

std::string option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return "";
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, *count);
  const auto harness = fuzz::harnesses().find(option(arguments, "--harness="));
  const fs::path scratch = option(arguments, "--scratch=");
  // Each input empties its folder, so that is always a new one.
  std::string dir = scratch / "input-XXXXXX";
  if (harness == fuzz::harnesses().end() || scratch.empty() || mkdtemp(dir.data()) == nullptr) {
    fmt::print(stderr, "Give --scratch=DIR, a folder that exists, and --harness=NAME, which is one of:\n");
    for (const auto& each : fuzz::harnesses()) fmt::print(stderr, "  {}\n", each.first);
    std::exit(2);
  }
  choice = {harness->second, fs::absolute(dir)};
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  fuzz::feed(choice.harness, {bytes, size}, choice.dir);
  return 0;
}
