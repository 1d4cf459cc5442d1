#include "report/junit/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

namespace rvscout {
namespace {

// RTL may print any bytes, but XML has no way to write most control characters, or broken UTF-8.
std::string legal(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; });
  return pugi::as_utf8(pugi::as_wide(text));
}

}  // namespace

std::string to_junit(const std::string& target, const std::vector<std::string>& programs,
                     const std::vector<JunitCase>& verdicts) {
  pugi::xml_document document;
  const auto set = [](pugi::xml_node node, const char* name, const auto& value) {
    node.append_attribute(name) = legal(fmt::format("{}", value)).c_str();
  };
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  set(suite, "name", target);
  set(suite, "tests", programs.size());
  set(suite, "failures",
      std::ranges::count_if(verdicts, [](const JunitCase& each) { return each.failure.has_value(); }));
  set(suite, "errors", 0);
  set(suite, "skipped", programs.size() - verdicts.size());
  for (std::size_t i = 0; i < programs.size(); ++i) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "classname", target);
    set(test, "name", programs[i]);
    if (i >= verdicts.size()) {
      test.append_child("skipped");
      continue;
    }
    set(test, "time", fmt::format("{:.3f}", verdicts[i].ended - (i == 0 ? 0 : verdicts[i - 1].ended)));
    if (const std::optional<Failure>& failure = verdicts[i].failure) {
      pugi::xml_node node = test.append_child("failure");
      set(node, "type", failure->kind_name());
      set(node, "message", failure->title);
      node.text() = legal(failure->detail).c_str();
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace rvscout
