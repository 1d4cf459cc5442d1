// Marks a function that is compiled for several widths of vector. The loader picks the widest that
// the processor has.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTORISED
#endif
