#include "html/page.hpp"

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
  return page += rest;
}

bool is_page(const fs::path& path) {
  constexpr std::size_t kHead = 1024;
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  const std::string head = read_start(path, kHead);
  return head.starts_with("<!DOCTYPE html>") && mentions(head, "<title>rvscout report</title>\n<style>");
}

}  // namespace rvscout
