#include "report/browser.hpp"

namespace rvscout {
namespace {

// Chromium escapes every `<`, `>` and `&` of the text.
std::string text_of(std::string_view markup) {
  std::string text;
  while (!markup.empty()) {
    const std::size_t plain = std::min(markup.find_first_of("<&"), markup.size());
    text += markup.substr(0, plain);
    markup.remove_prefix(plain);
    if (markup.starts_with('&')) text += markup.starts_with("&lt;") ? '<' : markup.starts_with("&gt;") ? '>' : '&';
    markup.remove_prefix(markup.find(markup.starts_with('&') ? ';' : '>') + 1);
  }
  return text;
}

}  // namespace

Browsed::Browsed(const Scratch& scratch, const std::string& page, const std::string& address,
                 const std::string& script) {
  const std::string path = scratch.write("browsed.html", page + "<script>" + script + "</script>");
  const std::string output =
      scratch.must({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                    "--enable-logging=stderr", "--user-data-dir=" + scratch / "chromium", "--dump-dom",
                    fmt::format("file://{}#{}", path, address)});
  EXPECT_EQ(output.find(":CONSOLE"), std::string::npos) << output.substr(output.find(":CONSOLE"), 400);
  const std::size_t start = output.find("<header>");
  if (start != std::string::npos) markup = output.substr(start, output.find("</main>", start) - start);
  text = text_of(markup);
  EXPECT_THAT(text,
              testing::AllOf(HasSubstr("Verdict"), Not(HasSubstr("cannot be shown")), Not(HasSubstr("undefined"))));
  EXPECT_EQ(markup.find("NaN"), std::string::npos);
}

Words Browsed::texts(std::string_view mark) const {
  Words found;
  for (std::size_t at = 0; (at = markup.find(mark, at)) != std::string::npos; ++at) {
    const std::size_t start = markup.rfind('<', at);
    const std::string tag = markup.substr(start + 1, markup.find_first_of(" >", start) - start - 1);
    found.push_back(text_of(std::string_view(markup).substr(start, markup.find("</" + tag + ">", at) - start)));
  }
  return found;
}

}  // namespace rvscout
