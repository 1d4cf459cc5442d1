#include "sim/data_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

// Gives each string in quotes, after the text before it on its line.
void for_each_string(std::string_view text, const std::function<void(std::string_view, std::string_view)>& visit) {
  for (std::size_t open = text.find('"'); open != std::string_view::npos;) {
    const std::size_t close = text.find_first_of("\"\n", open + 1);
    if (close == std::string_view::npos) return;
    const std::size_t start = text.substr(0, open).find_last_of("\"\n") + 1;
    if (text[close] == '"') visit(trimmed(text.substr(start, open - start)), text.substr(open + 1, close - open - 1));
    open = text.find('"', close + 1);
  }
}

// Whether it holds only what `$readmemh` accepts: digits and addresses, before any comment on a line.
bool is_memory_image(std::string_view text) {
  return std::ranges::all_of(split(text.substr(0, text.find("/*")), "\n"), [](std::string_view line) {
    return line.substr(0, line.find_first_of("/#")).find_first_not_of("0123456789abcdefxzABCDEFXZ?_@ \t\r\f") ==
           line.npos;
  });
}

}  // namespace

DataFiles::DataFiles(const Rtl& rtl, const fs::path& root) {
  const auto add = [&](const fs::path& folder) {
    if (std::ranges::count(folders_, folder.string()) == 0) folders_.push_back(folder);
  };
  add(root);
  for (const std::string& folder : rtl.include_dirs) add(root / folder);
  for (const std::string& file : rtl.files) add((root / file).parent_path());
  add(fs::current_path());
}

const std::string* DataFiles::find(const std::string& name) {
  if (const auto known = found_.find(name); known != found_.end()) return &known->second;
  for (const fs::path folder : folders_) {
    if (std::error_code absent; fs::is_regular_file(folder / name, absent))
      return &(found_[name] = read_file(folder / name));
  }
  return nullptr;
}

void DataFiles::expect(const std::set<std::string>& names) {
  is_used_ = !names.empty();
  const auto take = [&](const std::string& name) {
    const std::string* bytes = find(name);
    if (bytes != nullptr && !is_memory_image(*bytes)) found_.erase(name);
  };
  for (const std::string& name : names) {
    take(name);
    // A name may be put together from a folder's and a file's.
    if (std::error_code absent; name.empty() || !fs::is_directory(fs::path(folders_.at(0)) / name, absent)) continue;
    for (const std::string& rest : names) {
      if (mentions(rest, ".")) take((fs::path(name) / fs::path(rest).relative_path()).string());
    }
  }
}

std::string DataFiles::digest() const {
  std::string all;
  for (const auto& [name, bytes] : found_) all += rvscout::digest(name) + rvscout::digest(bytes);
  return rvscout::digest(all);
}

void DataFiles::report_missing(const std::string& name) const {
  throw InputError(
      "{}: no such file, but the RTL reads it with $readmemh or $readmemb. If it lies elsewhere, add its folder to "
      "`rtl.include_dirs`.",
      (fs::path(folders_.at(0)) / name).string());
}

std::set<std::string> data_file_names(const Rtl& rtl, const fs::path& root, const std::set<std::string>& sources) {
  constexpr auto kOtherUses = std::to_array<std::string_view>(
      {"`include", "`line", "$fopen", "$writemem", "$dumpfile", "$display", "$write", "$fwrite", "$error", "$fatal"});
  std::set<std::string> names;
  bool reads_any = false;
  const auto scan = [&](std::string_view text) {
    reads_any = reads_any || mentions(text, "$readmem");
    for_each_string(text, [&](std::string_view before, std::string_view name) {
      const bool is_other =
          std::ranges::any_of(kOtherUses, [&](std::string_view use) { return mentions(before, use); });
      if (!is_other || mentions(before, "$readmem")) names.emplace(name);
    });
  };
  for (const std::string& file : sources) {
    if (fs::is_regular_file(root / file)) scan(read_file(root / file));
  }
  for (const auto* list : {&rtl.defines, &rtl.parameters, &rtl.verilator_args}) std::ranges::for_each(*list, scan);
  return reads_any ? names : std::set<std::string>{};
}

std::set<std::string> included_names(std::string_view verilog) {
  std::set<std::string> names;
  for_each_string(verilog, [&](std::string_view before, std::string_view name) {
    if (before.ends_with("`include")) names.emplace(name);
  });
  return names;
}

}  // namespace rvscout
