#include "run/findings/finding_folder.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "arch/program/elf.hpp"
#include "arch/program/formats.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "check/checker/describe.hpp"

namespace rvscout {
namespace {

constexpr int kFormat = 1;

// The body, in the order in which it was emitted.
std::string body_listing(const Program& program, const InstructionSet& set, u64 culprit) {
  constexpr u64 kLongest = 64;
  std::string text;
  if (program.body_instructions > kLongest) return text;
  for (const Span& span : program.spans) {
    for (u32 at = 0; span.content == Content::body && at < span.size;) {
      const auto bytes = program.contents(span).subspan(at);
      u32 bits = 0;
      std::memcpy(&bits, bytes.data(), instruction_size(bytes[0]));
      text += fmt::format("{} {}\n", span.address + at == culprit ? ">" : " ", describe(set, span.address + at, bits));
      at += instruction_size(bits);
    }
  }
  return text.empty() ? "" : "\nThe program, without its start, handlers and end:\n" + text;
}

void write_programs(OutputFolder& run, const Finding& finding, const Target& target, JobLoader& loader) {
  const fs::path dir = run.path() / finding.dir;
  const Failure& failure = finding.failure;
  const InstructionSet& set = target.profile.set();
  const std::string* path = std::get_if<std::string>(&finding.job);
  if (path == nullptr) run.write_result(dir / "original.elf", to_elf(loader.load(finding.original), set.isa()));
  const Program& program = loader.load(finding.job);
  const std::string report =
      fmt::format("{}: {}\nIn cycle {} of {}.\n\n{}{}\nTo run it again: rvscout replay {}\n", failure.kind_name(),
                  failure.title, failure.cycle, path != nullptr ? *path : kFindingProgram, failure.detail,
                  body_listing(program, set, failure.pc), shell_word(fs::absolute(dir)));
  run.write_result(dir / "finding.txt", report);
  run.write_result(dir / kFindingProgram, path != nullptr ? read_file(*path) : to_elf(program, set.isa()));
  if (path != nullptr) return;
  std::string comments;
  for (const std::string_view line : split(report, "\r\n")) comments += fmt::format("## {}\n", line);
  run.write_result(dir / "program.S", comments + to_assembly(program, set));
  run.write_result(dir / "program.schedule", to_text(program.schedule));
}

}  // namespace

void write_finding(OutputFolder& run, const Finding& finding, const Target& target, JobLoader& loader) {
  write_programs(run, finding, target, loader);
  const Failure& failure = finding.failure;
  const nlohmann::ordered_json json{{"format", kFormat},
                                    {"target", target.named.name},
                                    {"source_dir", target.named.source_dir},
                                    {"simulator", target.named.simulator},
                                    {"kind", failure.kind_name()},
                                    {"title", failure.title}};
  run.write_result(run.path() / finding.dir / "finding.json",
                   json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

SavedFinding read_finding(const fs::path& dir) {
  constexpr u64 kLargest = 1 << 20;
  const fs::path path = dir / "finding.json";
  if (!fs::exists(path)) throw InputError("{}: not a finding's folder, as it has no finding.json", dir.string());
  try {
    const auto json = nlohmann::json::parse(read_file(path, kLargest));
    if (json.at("format") != kFormat)
      throw InputError("{}: this version of rvscout reads format {}", path.string(), kFormat);
    return {{json.at("target"), json.at("source_dir"), json.value("simulator", "")}, json.at("title")};
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace rvscout
