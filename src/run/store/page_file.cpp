#include "run/store/page_file.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr std::string_view kSealStart = "<!-- rvscout ";

}  // namespace

std::string seal_of(std::string_view page) { return fmt::format("{}{} -->\n", kSealStart, digest(page)); }

bool is_page(const fs::path& path) {
  constexpr std::size_t kHead = 1024;
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  const std::string head = read_start(path, kHead);
  if (!head.starts_with("<!DOCTYPE html>") || !mentions(head, "<title>rvscout report</title>\n<style>")) return false;
  const std::string page = read_file(path, ~u64{0});
  const std::size_t seal = page.rfind(kSealStart);
  // The pages of version 0.1 have no seal.
  return seal == std::string::npos || page.substr(seal) == seal_of(std::string_view(page).substr(0, seal));
}

}  // namespace rvscout
