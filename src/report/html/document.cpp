#include "report/html/document.hpp"

#include <nlohmann/json.hpp>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "report/html/data.hpp"
#include "run/store/page_file.hpp"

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
  page += rest;
  return page += seal_of(page);
}

}  // namespace rvscout
