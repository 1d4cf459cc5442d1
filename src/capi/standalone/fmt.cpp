// What libfmt.so holds. The build keeps every inline function of this file, used or not.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
