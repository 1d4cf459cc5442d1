#include "arch/iss/pmp.hpp"

#include <bit>

namespace rvscout {

Region pmp_region(u8 config, u64 address, u64 previous_address) {
  switch (config & pmpcfg::kMatching) {
    case pmpcfg::kTor:
      return {previous_address << 2, address > previous_address ? (address - previous_address) << 2 : 0};
    case pmpcfg::kNa4: return {address << 2, 4};
    case pmpcfg::kNapot: {
      const u64 size = u64{8} << std::countr_one(address);
      return {align_down(address << 2, size), size};
    }
    default: return {};
  }
}

}  // namespace rvscout
