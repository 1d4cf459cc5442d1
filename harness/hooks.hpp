// Included ahead of every source of a model, Verilator's run-time library too. It routes printing,
// warnings, `$finish`, `$stop` and the registration of coverage points to harness.cpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rvscout::harness {

int print(const char* format, ...);
void add_point(std::uint32_t* counter, const std::vector<std::string>& fields);
extern bool registering;

inline std::string text(const std::string& value) { return value; }
inline std::string text(long long value) { return std::to_string(value); }

template <class... Fields>
void insert(std::uint32_t* counter, const Fields&... fields) {
  if (registering) add_point(counter, {text(fields)...});
}

// Newer versions pass the scope's name first.
template <class... Fields>
void insert(const char* /*scope*/, std::uint32_t* counter, const Fields&... fields) {
  insert(counter, fields...);
}

}  // namespace rvscout::harness

#define VL_PRINTF rvscout::harness::print
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_FATAL
#define VL_USER_WARN

#include "rvscout_verilator.h"
#include "verilated.h"
#include "verilated_cov.h"

#undef VL_COVER_INSERT
#define VL_COVER_INSERT(context, ...) rvscout::harness::insert(__VA_ARGS__)
