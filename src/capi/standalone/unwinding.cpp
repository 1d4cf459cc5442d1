// How libgcc's unwinder finds a function's tables. glibc has this only from 2.35, and it is all that
// would keep the library from loading on 2.34, as in Red Hat Enterprise Linux 9.
#include <dlfcn.h>
#include <link.h>

#include <span>

#ifdef DLFO_EH_SEGMENT_TYPE

namespace {

struct Search {
  ElfW(Addr) address = 0;
  ElfW(Addr) tables = 0;
};

int search_object(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  Search& search = *static_cast<Search*>(data);
  bool holds = false;
  search.tables = 0;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const ElfW(Addr) start = object->dlpi_addr + segment.p_vaddr;
    holds |= segment.p_type == PT_LOAD && search.address - start < segment.p_memsz;
    if (segment.p_type == DLFO_EH_SEGMENT_TYPE) search.tables = start;
  }
  return holds ? 1 : 0;
}

}  // namespace

int _dl_find_object(void* address, dl_find_object* result) noexcept {
  Search search{reinterpret_cast<ElfW(Addr)>(address)};
  if (dl_iterate_phdr(search_object, &search) == 0) return -1;
  *result = {};
  result->dlfo_eh_frame = reinterpret_cast<void*>(search.tables);  // NOLINT(performance-no-int-to-ptr)
  return 0;
}

#endif
