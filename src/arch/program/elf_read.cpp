#include <gelf.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace rvscout {
namespace {

constexpr u64 kLargestImage = u64{256} << 20;

class Reader {
 public:
  Reader(std::string bytes, fs::path path) : path_(std::move(path)), file_(std::move(bytes)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(file_.data(), file_.size()));
  }

  Program read() {
    GElf_Ehdr header;
    require(elf_ != nullptr && gelf_getehdr(elf_.get(), &header) != nullptr, "not an ELF file");
    require(header.e_machine == EM_RISCV && header.e_ident[EI_DATA] == ELFDATA2LSB,
            "not a little-endian RISC-V program");
    require(header.e_type == ET_EXEC, "not an executable: link it first");
    require(header.e_shoff + u64{header.e_shnum} * header.e_shentsize <= file_.size(), "the file is cut off");
    program_.xlen = header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
    program_.entry = header.e_entry;
    for (int i = 0; i < header.e_phnum; ++i) read_segment(i);
    require(!program_.spans.empty(), "it has nothing to load");
    std::ranges::sort(program_.spans, {}, &Span::address);
    const auto overlap = [](const Span& a, const Span& b) { return b.address - a.address < a.size; };
    require(std::ranges::adjacent_find(program_.spans, overlap) == program_.spans.end(), "its segments overlap");
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
      read_section(section, header.e_shstrndx);
    }
    if (!has_tohost_) program_.ending = Ending::ecall;
    return std::move(program_);
  }

 private:
  void require(bool holds, std::string_view problem) const {
    if (!holds) throw InputError("{}: {}", path_.string(), problem);
  }

  [[nodiscard]] std::string_view bytes_at(u64 offset, u64 size) const {
    require(offset <= file_.size() && size <= file_.size() - offset, "the file is cut off");
    return std::string_view(file_).substr(offset, size);
  }

  [[nodiscard]] std::string_view name_at(std::size_t table, std::size_t offset) const {
    const char* name = elf_strptr(elf_.get(), table, offset);
    return name != nullptr ? name : "";
  }

  // The part of a segment that the file leaves out is zero, as all unwritten memory is.
  void read_segment(int index) {
    GElf_Phdr header;
    require(gelf_getphdr(elf_.get(), index, &header) != nullptr, "the file is cut off");
    if (header.p_type != PT_LOAD || header.p_filesz == 0) return;
    const std::string_view bytes = bytes_at(header.p_offset, header.p_filesz);
    require(program_.bytes.size() + bytes.size() <= kLargestImage, "its image is past the limit of 256 MiB");
    program_.add(header.p_paddr, {reinterpret_cast<const u8*>(bytes.data()), bytes.size()},
                 (header.p_flags & PF_X) != 0 ? Content::frame : Content::data);
  }

  // Headers that all named the same bytes would have them read over and over.
  void read_section(Elf_Scn* section, std::size_t names) {
    GElf_Shdr header;
    require(gelf_getshdr(section, &header) != nullptr, "a section header is damaged");
    if (name_at(names, header.sh_name) == kScheduleSection) {
      require(!std::exchange(has_schedule_, true), "it has two schedules");
      program_.schedule = parse_schedule(bytes_at(header.sh_offset, header.sh_size), path_.string());
    }
    if (header.sh_type != SHT_SYMTAB) return;
    require(!std::exchange(has_symbols_, true), "it has two symbol tables");
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      if (name_at(header.sh_link, symbol.st_name) != kTohostSymbol) continue;
      program_.tohost = symbol.st_value;
      has_tohost_ = true;
    }
  }

  fs::path path_;
  std::string file_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  Program program_;
  bool has_schedule_ = false;
  bool has_symbols_ = false;
  bool has_tohost_ = false;
};

}  // namespace

Program read_elf(const fs::path& path) { return parse_elf(read_file(path), path); }

bool is_meant_as_program(const fs::path& path) {
  if (lower_case(path.extension().string()) == ".elf") return true;
  const std::string start = read_start(path, sizeof(Elf32_Ehdr));
  if (!start.starts_with(ELFMAG)) return false;
  if (start.size() < sizeof(Elf32_Ehdr)) return true;
  // These two fields are at the same places in a 64-bit file.
  Elf32_Ehdr header;
  std::memcpy(&header, start.data(), sizeof header);
  const bool is_riscv = header.e_machine == (header.e_ident[EI_DATA] == ELFDATA2MSB ? EM_RISCV << 8 : EM_RISCV);
  return is_riscv && header.e_type != ET_REL;
}

bool is_generated_elf(const fs::path& path) try {
  return read_elf(path).schedule.steps != 0;
} catch (const InputError&) {
  return false;
}

Program parse_elf(std::string bytes, const std::string& source) { return Reader(std::move(bytes), source).read(); }

}  // namespace rvscout
