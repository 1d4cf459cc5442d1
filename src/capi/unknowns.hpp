// X and Z in a retirement. RVFI leaves many bits free, and only the others count.
#pragma once

#include "arch/iss/hart.hpp"
#include "check/checker/retirement.hpp"

namespace rvscout {

// A field with a bit that is unknown and that the checker compares, given what the model did.
std::optional<Field> checked_unknown(const Step& step, const Retirement& core, const Retirement& unknown,
                                     FieldSet omitted);

}  // namespace rvscout
