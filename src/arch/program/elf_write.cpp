#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "arch/program/elf.hpp"
#include "base/error.hpp"
#include "base/process.hpp"

namespace rvscout {
namespace {

class Writer {
 public:
  explicit Writer(const fs::path& path)
      : path_(path), file_(open(path.c_str(), O_CREAT | O_WRONLY | O_TRUNC | O_CLOEXEC, 0666)) {
    if (file_.get() < 0) throw ToolError("{}: cannot write: {}", path.string(), std::strerror(errno));
    elf_version(EV_CURRENT);
    elf_.reset(elf_begin(file_.get(), ELF_C_WRITE, nullptr));
    check(elf_ != nullptr);
  }

  void write(const Program& program, const Isa& isa) {
    constexpr u64 kSegmentGap = 4096;
    segments_ = program.segments(kSegmentGap);
    check(gelf_newehdr(elf_.get(), isa.xlen == 32 ? ELFCLASS32 : ELFCLASS64) != nullptr);
    check(gelf_newphdr(elf_.get(), segments_.size()) != nullptr);
    for (Segment& segment : segments_) {
      GElf_Shdr header{};
      header.sh_type = SHT_PROGBITS;
      header.sh_flags = SHF_ALLOC | SHF_WRITE | (segment.has_code() ? SHF_EXECINSTR : 0);
      header.sh_addr = segment.address;
      add_section(segment.has_code() ? ".text" : ".data", header, segment.bytes.data(), segment.bytes.size());
    }
    std::string schedule = to_text(program.schedule);
    GElf_Shdr header{};
    header.sh_type = SHT_PROGBITS;
    add_section(kScheduleSection, header, schedule.data(), schedule.size());
    add_symbols(program);
    add_header(program, isa);

    // The first pass places the sections, which the segments then point at.
    check(elf_update(elf_.get(), ELF_C_NULL) >= 0);
    for (std::size_t i = 0; i < segments_.size(); ++i) add_segment(i);
    check(elf_update(elf_.get(), ELF_C_WRITE) >= 0);
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) throw ToolError("{}: cannot write: {}", path_.string(), elf_errmsg(-1));
  }

  u32 add_name(std::string_view name) {
    const std::size_t at = names_.size();
    names_.append(name).push_back('\0');
    return at;
  }

  Elf_Data* add_section(std::string_view name, GElf_Shdr header, void* bytes, std::size_t size) {
    Elf_Scn* section = elf_newscn(elf_.get());
    Elf_Data* data = elf_newdata(section);
    check(data != nullptr);
    data->d_buf = bytes;
    data->d_size = size;
    data->d_align = 1;
    header.sh_name = add_name(name);
    check(gelf_update_shdr(section, &header) != 0);
    return data;
  }

  // Sections are the segments, then the schedule, the symbols and the names.
  [[nodiscard]] u32 names_section() const { return segments_.size() + 3; }

  void add_symbols(const Program& program) {
    GElf_Shdr header{};
    header.sh_type = SHT_SYMTAB;
    header.sh_link = names_section();
    header.sh_info = 1;
    header.sh_entsize = gelf_fsize(elf_.get(), ELF_T_SYM, 1, EV_CURRENT);
    Elf_Data* table = add_section(".symtab", header, symbols_.data(), symbols_.size() * header.sh_entsize);
    table->d_type = ELF_T_SYM;
    table->d_align = sizeof(u64);
    int count = 0;
    const auto add = [&](std::string_view name, u64 address, u64 size) {
      const auto after = std::ranges::upper_bound(segments_, address, {}, &Segment::address);
      GElf_Sym symbol{};
      symbol.st_name = add_name(name);
      symbol.st_info = GELF_ST_INFO(STB_GLOBAL, size != 0 ? STT_OBJECT : STT_NOTYPE);
      symbol.st_shndx = after - segments_.begin();
      symbol.st_value = address;
      symbol.st_size = size;
      check(gelf_update_sym(table, ++count, &symbol) != 0);
    };
    add("_start", program.entry, 0);
    add(kTohostSymbol, program.tohost, sizeof(u64));
    add("fromhost", program.tohost + Program::kFromhostOffset, sizeof(u64));

    header = {};
    header.sh_type = SHT_STRTAB;
    Elf_Data* names = add_section(".strtab", header, nullptr, 0);
    names->d_buf = names_.data();
    names->d_size = names_.size();
  }

  void add_header(const Program& program, const Isa& isa) {
    GElf_Ehdr header;
    check(gelf_getehdr(elf_.get(), &header) != nullptr);
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    header.e_type = ET_EXEC;
    header.e_machine = EM_RISCV;
    header.e_version = EV_CURRENT;
    header.e_entry = program.entry;
    header.e_flags = (isa.has(Ext::c) ? EF_RISCV_RVC : 0) | (isa.embedded ? EF_RISCV_RVE : 0);
    header.e_shstrndx = names_section();
    check(gelf_update_ehdr(elf_.get(), &header) != 0);
  }

  void add_segment(std::size_t index) {
    GElf_Shdr section;
    check(gelf_getshdr(elf_getscn(elf_.get(), index + 1), &section) != nullptr);
    GElf_Phdr header{};
    header.p_type = PT_LOAD;
    header.p_flags = PF_R | PF_W | (segments_[index].has_code() ? PF_X : 0);
    header.p_offset = section.sh_offset;
    header.p_vaddr = header.p_paddr = section.sh_addr;
    header.p_filesz = header.p_memsz = section.sh_size;
    header.p_align = 1;
    check(gelf_update_phdr(elf_.get(), static_cast<int>(index), &header) != 0);
  }

  fs::path path_;
  Descriptor file_;
  std::vector<Segment> segments_;
  std::array<Elf64_Sym, 4> symbols_{};
  std::string names_{'\0'};
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
};

}  // namespace

void write_elf(const Program& program, const Isa& isa, const fs::path& path) { Writer(path).write(program, isa); }

// libelf writes only to a descriptor.
std::string to_elf(const Program& program, const Isa& isa) {
  const Descriptor memory(memfd_create("elf", MFD_CLOEXEC));
  const std::string path = fmt::format("/proc/self/fd/{}", memory.get());
  write_elf(program, isa, path);
  return read_file(path);
}

}  // namespace rvscout
