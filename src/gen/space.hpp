// The parts of the memory map that a program has not yet used.
#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <vector>

#include "base/region.hpp"

namespace rvscout {

class Space {
 public:
  // The smallest piece worth keeping: room for two instructions and a jump out.
  static constexpr u64 kSmallest = 16;

  struct Request {
    u64 hint = 0;  // The preferred address. If it is taken, the pieces above it are tried, and then those below.
    u64 size = kSmallest;
    u8 access = kFetch;
    u64 alignment = 4;
    u64 lowest = 0;  // bounds on the address
    u64 highest = ~u64{0};
    u64 up_to = 0;  // This many bytes are taken if they are free.
  };

  void reset(const std::vector<Region>& regions);

  // The result's `access` is all that the memory there allows.
  std::optional<Region> take(const Request& request);

  // Grows `region` at its end by at least `size` bytes, if they are free.
  bool extend(Region& region, u64 size);

  void release(Region region);

 private:
  using Pieces = std::pmr::map<u64, Region>;  // The key is a piece's end, which taking from its front leaves alone.

  std::optional<Region> take_from(Pieces::iterator piece, u64 from, const Request& request);

  std::pmr::unsynchronized_pool_resource pool_;
  Pieces pieces_{&pool_};
};

}  // namespace rvscout
