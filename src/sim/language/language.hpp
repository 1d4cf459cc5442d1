// The small language in which the environment and the buses are written, so that each is written once.
//
// Their files are compiled twice. In namespace `native`, the language is plain C++, which the built-in
// simulator and the C interface run. In namespace `verilog`, running the same code writes it out as
// SystemVerilog, for the portable testbench. So such code keeps to these rules:
//
// - A value that changes during a simulation is a Word, a Bit, or made of those. It is never `auto`.
// - It branches on such a value with `when`, `pick` or `repeat_while`, and never returns early.
//   A plain `if` or `for` is for what the target file fixes.
// - `&&`, `||` and `pick` may evaluate all of their operands, so none of those changes anything.
// - A Bit is given only truth values, such as comparisons, and never a Word.
// - The condition of `repeat_while` is made of operators alone.
// - It reaches the core through Signal, and all else through Host.
//
// native.hpp describes each part of the language.
#pragma once

#ifdef RVSCOUT_WRITES_VERILOG
#include "sim/language/verilog.hpp"
#include "sim/language/verilog_host.hpp"
#define RVSCOUT_LANGUAGE verilog
#else
#include "sim/language/native.hpp"
#include "sim/language/native_host.hpp"
#define RVSCOUT_LANGUAGE native
#endif
