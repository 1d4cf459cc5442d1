#include "sim/verilator/family.hpp"

#include <algorithm>
#include <cereal/types/set.hpp>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace rvscout {

Family::Member Family::named(const Inputs& inputs, const std::string& state) const {
  return {inputs, dir_ / digest(to_bytes(inputs) + state)};
}

bool Family::find(const std::function<bool(const Member&)>& take) const {
  return std::ranges::any_of(entries_of(dir_, R"(\w+\.inputs)"), [&](const fs::path& record) {
    std::string bytes = read_file(record);
    if (digest(bytes) != record.stem()) return false;
    Inputs inputs;
    from_bytes(std::move(bytes), inputs);
    return take(named(inputs, inputs.digest(root_)));
  });
}

Inputs Family::inputs_in(const fs::path& scratch) const {
  Rtl absent = rtl_;
  absent.files = {std::string(Inputs::kAbsentModule)};
  std::vector<std::string> words = command_(absent);
  words.insert(words.end(), {"--Mdir", scratch / "search"});
  return {rtl_, root_, scratch, command_(rtl_), run_process(words, root_).output};
}

// The digest is taken after Verilator has run, and so holds for its output only if nothing changed meanwhile.
Family::Member Family::make(const fs::path& scratch, const std::function<void()>& verilate) const {
  constexpr int kMostTries = 5;
  Inputs last;
  for (int tries = 0; tries < kMostTries; ++tries) {
    fs::remove_all(scratch);
    const std::string before = last.digest(root_);
    const auto began = std::chrono::system_clock::now();
    verilate();
    Inputs inputs = inputs_in(scratch);
    const std::string after = inputs.digest(root_);
    // A first try has only the files' times to go by, and a file server's clock may be ahead of ours.
    const bool is_calm = inputs == last ? after == before : !inputs.changed_since(root_, began);
    if (is_calm && are_as_read(root_, scratch)) return named(inputs, after);
    last = std::move(inputs);
  }
  throw ToolError("the sources of {} changed each time that Verilator read them, {} times over", rtl_.top, kMostTries);
}

void Family::record(const Member& member) const {
  const std::string bytes = to_bytes(member.inputs);
  write_file(dir_ / (digest(bytes) + ".inputs"), bytes);
}

}  // namespace rvscout
