// A report as headless Chromium shows it.
#pragma once

#include "support/support.hpp"

namespace rvscout {

class Browsed {
 public:
  // `script` runs once the page has drawn the view that `address` names.
  Browsed(const Scratch& scratch, const std::string& page, const std::string& address, const std::string& script = "");

  // The text of each element whose opening tag has the mark, up to the first closing tag of its sort.
  [[nodiscard]] Words texts(std::string_view mark) const;

  std::string markup;  // all that the scripts made
  std::string text;    // likewise, without the tags
};

}  // namespace rvscout
