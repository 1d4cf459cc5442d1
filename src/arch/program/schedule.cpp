#include "arch/program/schedule.hpp"

#include <algorithm>
#include <limits>

#include "arch/isa/csr.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

// The versions differ only in the number of the NMI's line.
constexpr unsigned kNewestVersion = 2;

template <class T>
bool read_number(std::string_view word, T& field) {
  const auto value = parse_integer(word);
  if (value) field = static_cast<T>(*value);
  return value && static_cast<u64>(*value) <= std::numeric_limits<T>::max();
}

// Whether the words are `keyword` and then one number for each field.
template <class... Fields>
bool read_record(const std::vector<std::string_view>& words, std::string_view keyword, Fields&... fields) {
  std::size_t at = 0;
  return words.size() == 1 + sizeof...(fields) && words[0] == keyword && (read_number(words[++at], fields) && ...);
}

bool read_line(const std::vector<std::string_view>& words, Schedule& s) {
  Cue cue;
  Region error;
  if (read_record(words, "packet", cue.address, cue.stalls.fetch, cue.stalls.data, cue.stalls.longest)) {
    s.cues.push_back(cue);
  } else if (read_record(words, "interrupt", cue.address, cue.line, cue.delay, cue.pulse)) {
    cue.kind = Cue::Kind::interrupt;
    s.cues.push_back(cue);
  } else if (read_record(words, "error", error.base, error.size, error.access)) {
    s.errors.push_back(error);
  } else if (!read_record(words, "seed", s.seed) && !read_record(words, "steps", s.steps) &&
             !read_record(words, "acknowledge", s.acknowledge) &&
             !read_record(words, "wake", s.wake_line, s.wake_after, s.wakes) &&
             !read_record(words, "reset", s.reset_at)) {
    return false;
  }
  return cue.line < kLineCount && s.wake_line < kLineCount;
}

}  // namespace

std::string to_text(const Schedule& s) {
  // A testbench that knows only version 1 can still play every program that has no NMI.
  const bool has_nmi = std::ranges::count(s.cues, kNmiLine, &Cue::line) != 0 || s.wake_line == kNmiLine;
  std::string text = fmt::format("schedule {}\nseed {:#x}\nsteps {}\n", has_nmi ? kNewestVersion : 1, s.seed, s.steps);
  const auto out = std::back_inserter(text);
  if (s.acknowledge != 0) fmt::format_to(out, "acknowledge {:#x}\n", s.acknowledge);
  if (s.wakes != 0) fmt::format_to(out, "wake {} {} {}\n", s.wake_line, s.wake_after, s.wakes);
  if (s.reset_at != 0) fmt::format_to(out, "reset {}\n", s.reset_at);
  for (const Region& r : s.errors) fmt::format_to(out, "error {:#x} {} {}\n", r.base, r.size, r.access);
  for (const Cue& c : s.cues) {
    if (c.kind == Cue::Kind::packet) {
      fmt::format_to(out, "packet {:#x} {} {} {}\n", c.address, c.stalls.fetch, c.stalls.data, c.stalls.longest);
    } else {
      fmt::format_to(out, "interrupt {:#x} {} {} {}\n", c.address, c.line, c.delay, c.pulse);
    }
  }
  return text;
}

Schedule parse_schedule(std::string_view text, std::string_view source) {
  const auto lines = split(text, "\r\n");
  unsigned version = 0;
  if (lines.empty() || !read_record(split(lines[0], " \t"), "schedule", version) || version < 1 ||
      version > kNewestVersion) {
    throw InputError("{}: expected a schedule of version 1 to {}", source, kNewestVersion);
  }
  Schedule schedule;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (!read_line(split(lines[i], " \t"), schedule)) {
      throw InputError("{}: record {} of the schedule is not valid: `{}`", source, i + 1, lines[i].substr(0, 80));
    }
  }
  const auto renumber = [&](u8& line) {
    if (version == 1 && line == kNmiLineOfVersion1) line = kNmiLine;
  };
  for (Cue& cue : schedule.cues) renumber(cue.line);
  renumber(schedule.wake_line);
  return schedule;
}

}  // namespace rvscout
