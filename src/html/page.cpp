#include "html/page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "html/data.hpp"

namespace rvscout {
namespace {

void append_files(std::string& page, std::string_view extension) {
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("web/") && path.ends_with(extension)) page += text;
  }
}

// Only a `<` can end a script or change how it is read, and JSON has one only within a string.
void append_json(std::string& page, std::string_view json) {
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
    (page += json.substr(0, at)) += "\\u003c";
  }
  page += json;
}

void append_runs(std::string& page, const std::vector<PageRun>& runs) {
  for (const PageRun& run : runs) {
    page += &run == runs.data() ? "[[" : ",[";
    append_json(page, to_text({{"name", run.folder}, {"word", shell_word(run.folder)}}));
    page += ',';
    append_json(page, run.data);
    page += ']';
  }
  page += ']';
}

constexpr std::string_view kSealStart = "<!-- rvscout ";

// The page's last line, which shows whether it has been edited.
std::string seal_of(std::string_view page) { return fmt::format("{}{} -->\n", kSealStart, digest(page)); }

}  // namespace

std::string to_page(const std::vector<PageRun>& runs) {
  std::string_view rest = embedded_files().at("web/page.html");
  std::string page;
  const auto copy_up_to = [&](std::string_view mark) {
    const std::size_t at = rest.find(mark);
    page += rest.substr(0, at);
    rest.remove_prefix(at + mark.size());
  };
  copy_up_to("/*styles*/");
  append_files(page, ".css");
  copy_up_to("/*runs*/");
  append_runs(page, runs);
  copy_up_to("/*scripts*/");
  append_files(page, ".js");
  page += rest;
  return page += seal_of(page);
}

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
