#include "arch/program/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "arch/isa/assembly.hpp"
#include "arch/program/elf.hpp"

namespace rvscout {
namespace {

// Flat images bridge gaps up to this size.
constexpr u64 kFlatGap = u64{4} << 20;

// The assembler knows Zaamo and Zalrsc only together, as A.
std::string assembler_isa(Isa isa) {
  if (isa.has(Ext::zaamo) || isa.has(Ext::zalrsc)) isa.extensions.add(Ext::a);
  for (const Extension& each : all_extensions()) {
    if (!each.assembler_knows) isa.extensions.remove(each.id);
  }
  return isa.name();
}

bool assembler_knows(const Op& op) {
  return std::ranges::none_of(all_extensions(),
                              [&](const Extension& each) { return op.needs.has(each.id) && !each.assembler_knows; });
}

class Listing {
 public:
  Listing(const Program& program, const InstructionSet& set) : program_(program), set_(set) {
    for (const Cue& cue : program.schedule.cues) {
      if (cue.kind == Cue::Kind::packet) labels_.emplace(cue.address, fmt::format("packet{}", labels_.size()));
    }
    labels_.emplace(program.entry, "_start");
    labels_.emplace(program.tohost, kTohostSymbol);
    labels_.emplace(program.tohost + Program::kFromhostOffset, "fromhost");
  }

  std::string write() {
    const std::vector<Segment> segments = program_.segments(kFlatGap);
    const Isa& isa = set_.isa();
    line("# riscv64-unknown-elf-as -march={} -o program.o program.S", assembler_isa(isa));
    std::string starts;
    for (std::size_t i = 1; i < segments.size(); ++i) {
      starts += fmt::format(" --section-start=.part{}={:#x}", i, segments[i].address);
    }
    line("# riscv64-unknown-elf-ld -m elf{}lriscv -N -Ttext={:#x}{} -o program.elf program.o", isa.xlen,
         segments.at(0).address, starts);
    line("  .option norelax\n  .globl _start, tohost, fromhost\n  .size tohost, 8\n  .size fromhost, 8");
    for (std::size_t i = 0; i < segments.size(); ++i) {
      // With compression on, a section may start and end on a half-word.
      select_compression(isa.has(Ext::c));
      line("\n  .section {}, \"ax\"", i == 0 ? ".text.init" : fmt::format(".part{}", i));
      u64 at = segments[i].address;
      for (const Span& span : segments[i].spans) {
        if (span.address != at) line("  .zero {}", span.address - at);
        write_span(span);
        at = span.address + span.size;
      }
    }
    return std::move(text_);
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> text, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), text, std::forward<Args>(args)...);
    text_ += '\n';
  }

  // With compression on, the assembler would shorten 32-bit instructions.
  void select_compression(bool wanted) {
    if (std::exchange(compressing_, wanted) != wanted) line("  .option {}", wanted ? "rvc" : "norvc");
  }

  void write_span(const Span& span) {
    const auto bytes = program_.contents(span);
    for (std::size_t offset = 0; offset < bytes.size();) {
      const u64 address = span.address + offset;
      auto label = labels_.lower_bound(address);
      for (; label != labels_.end() && label->first == address; ++label) line("{}:", label->second);
      const u64 to_label = label == labels_.end() ? ~u64{0} : label->first - address;
      const auto rest = bytes.subspan(offset, std::min<u64>({bytes.size() - offset, to_label, 16}));
      if (span.content == Content::data || rest.size() < instruction_size(rest[0])) {
        line("  .byte {:#04x}", fmt::join(rest, ", "));
        offset += rest.size();
        continue;
      }
      u32 bits = 0;
      std::memcpy(&bits, rest.data(), instruction_size(rest[0]));
      write_instruction(address, bits);
      offset += instruction_size(bits);
    }
  }

  void write_instruction(u64 address, u32 bits) {
    const unsigned size = instruction_size(bits);
    const std::string text = disassemble(set_, bits);
    if (reassembles(set_, bits) && assembler_knows(*set_.decode(bits).op)) {
      select_compression(size == 2);
      line("  {:<36} # {:08x}", text, address);
    } else {
      line("  {:<36} # {:08x} {}", fmt::format(".{}byte {:#0{}x}", size, bits, 2 + 2 * size), address, text);
    }
  }

  const Program& program_;
  const InstructionSet& set_;
  std::multimap<u64, std::string> labels_;
  std::optional<bool> compressing_;
  std::string text_;
};

std::vector<NewFile> binary_files(const Program& program, const std::string& stem) {
  std::vector<NewFile> files;
  for (const Segment& segment : program.segments(kFlatGap)) {
    files.push_back({files.empty() ? stem + ".bin" : fmt::format("{}.{:08x}.bin", stem, segment.address),
                     {segment.bytes.begin(), segment.bytes.end()}});
  }
  return files;
}

}  // namespace

std::string to_assembly(const Program& program, const InstructionSet& set) { return Listing(program, set).write(); }

std::string to_hex(const Program& program) {
  // Short gaps are filled, so that a core that fetches ahead meets no undefined bytes there.
  constexpr u64 kGap = 256;
  constexpr std::size_t kPerLine = 16;
  std::string text;
  for (const Segment& segment : program.segments(kGap)) {
    text += fmt::format("@{:08X}\n", segment.address);
    const std::span bytes(segment.bytes);
    for (std::size_t at = 0; at < bytes.size(); at += kPerLine) {
      fmt::format_to(std::back_inserter(text), "{:02X}\n",
                     fmt::join(bytes.subspan(at, std::min(kPerLine, bytes.size() - at)), " "));
    }
  }
  return text;
}

std::vector<NewFile> program_files(const Program& program, const InstructionSet& set, FileFormat format,
                                   const fs::path& stem) {
  const std::string name = stem.string();
  std::vector<NewFile> files;
  switch (format) {
    case FileFormat::elf: return {{name + ".elf", to_elf(program, set.isa())}};
    case FileFormat::assembly: files.push_back({name + ".S", to_assembly(program, set)}); break;
    case FileFormat::hex: files.push_back({name + ".hex", to_hex(program)}); break;
    case FileFormat::binary: files = binary_files(program, name); break;
  }
  // Bus errors and wake-ups are the parts that a program cannot end without.
  const Schedule& schedule = program.schedule;
  if (!schedule.errors.empty() || schedule.acknowledge != 0) files.push_back({name + ".schedule", to_text(schedule)});
  return files;
}

}  // namespace rvscout
