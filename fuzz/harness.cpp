#include "harness.hpp"

namespace rvscout::fuzz {

const std::map<std::string, Harness>& harnesses() {
  static const std::map<std::string, Harness> all{
      {"target", feed_target},     {"assembly", feed_assembly},   {"elf", feed_elf},
      {"schedule", feed_schedule}, {"trace", feed_trace},         {"coverage", feed_coverage},
      {"run", feed_run},           {"file_list", feed_file_list}, {"verilated", feed_verilated}};
  return all;
}

std::optional<std::string> feed(Harness harness, std::string_view input, const fs::path& dir) {
  for (const fs::directory_entry& entry : fs::directory_iterator(dir)) fs::remove_all(entry);
  try {
    harness(input, dir);
  } catch (const InputError& error) {
    return error.what();
  }
  return std::nullopt;
}

std::vector<std::string_view> parts_of(std::string_view input, std::size_t count) {
  std::vector<std::string_view> parts;
  while (parts.size() + 1 < count) {
    parts.push_back(input.substr(0, input.find('\f')));
    input.remove_prefix(std::min(parts.back().size() + 1, input.size()));
  }
  parts.push_back(input);
  return parts;
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error("expected that " + what);
}

}  // namespace rvscout::fuzz
