// What libtomlplusplus.so holds.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
