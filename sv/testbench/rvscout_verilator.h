// Included ahead of every source of a Verilated model, with `-include`.
//
// Before version 5.018, Verilator's VL_CONSTHI_W_nX functions clear memory past the end of a constant
// that is wider than 256 bits, and so corrupt the model at random. Each sets the words from bit `lsb`
// up, which VL_CONST_W_nX does rightly when it is given only those words.
#pragma once

#include "verilated_config.h"

#if VERILATOR_VERSION_INTEGER < 5018000
#include "verilated.h"

#define RVSCOUT_UPPER_WORDS(set, bits, lsb, words, ...) set((bits) - (lsb), &(words)[VL_WORDS_I(lsb)], __VA_ARGS__)
#define VL_CONSTHI_W_1X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_1X, __VA_ARGS__)
#define VL_CONSTHI_W_2X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_2X, __VA_ARGS__)
#define VL_CONSTHI_W_3X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_3X, __VA_ARGS__)
#define VL_CONSTHI_W_4X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_4X, __VA_ARGS__)
#define VL_CONSTHI_W_5X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_5X, __VA_ARGS__)
#define VL_CONSTHI_W_6X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_6X, __VA_ARGS__)
#define VL_CONSTHI_W_7X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_7X, __VA_ARGS__)
#define VL_CONSTHI_W_8X(...) RVSCOUT_UPPER_WORDS(VL_CONST_W_8X, __VA_ARGS__)
#endif
