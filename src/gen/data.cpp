#include "gen/data.hpp"

#include <algorithm>

#include "gen/values.hpp"

namespace rvscout {

void DataPool::begin(u64 code_size) {
  blocks_.clear();
  pinned_.clear();
  recent_ = {};
  u64 writable = 0;
  for (const Region& region : layout_.memory) writable += (region.access & kWrite) != 0 ? region.size : 0;
  budget_ = std::clamp<u64>(writable / 8, kBlockSize, 0x8000 + code_size);
}

void DataPool::fill(Region range, ValueKind values, Rng& rng) {
  for (u64 address = range.base; address < range.end(); address += 8) {
    u64 word = rng.next();
    if (values != ValueKind::uniform) {
      // One value is repeated at one width, so that every size of load meets its corners.
      const unsigned width = 8U << word % 4;
      word = draw_value({.value = values, .corner = static_cast<u8>((word >> 8) % kCorners)}, width, rng) *
             (~u64{0} / low_mask(width));
    }
    emitter_.put(address, word, 8, Content::data);
  }
}

std::optional<Region> DataPool::claim(u64 hint, u64 size, u64 alignment) {
  if (size > budget_) return std::nullopt;
  const auto range = emitter_.space.take({hint & low_mask(emitter_.program.xlen), size, kRead | kWrite, alignment});
  if (range) budget_ -= size;
  return range;
}

u32 DataPool::choose_block(const Item& item, Rng& rng) {
  constexpr std::size_t kMostBlocks = 256;
  const u32 last = recent_[0].block;
  const bool strides = item.has(Knob::stride);
  if (!blocks_.empty() && !strides && !rng.one_in(4)) return rng.one_in(2) ? last : rng.below(blocks_.size());

  u64 hint = (blocks_.empty() ? layout_.block.base : blocks_[last].address) + rng.between(-1024, 1024);
  if (strides && !blocks_.empty()) {
    hint = blocks_[last].address + (u64{64} << rng.below(11));  // This lands in the same set of some cache.
  } else if (item.has(Knob::far)) {
    hint = layout_.anywhere(kRead | kWrite, rng);
  }
  const auto range = blocks_.size() < kMostBlocks ? claim(hint, kBlockSize, kBlockSize / 2) : std::nullopt;
  if (!range) {
    if (blocks_.empty()) Emitter::out_of_memory();
    return rng.below(blocks_.size());
  }
  fill(*range, item.a.value, rng);
  blocks_.push_back({range->base});
  return blocks_.size() - 1;
}

u64 DataPool::address(const Item& item, unsigned size, bool misaligned, bool stores, Rng& rng) {
  Place place = recent_[item.a.distance - 1];
  if (item.has(Knob::alias) && !blocks_.empty()) {
    place.offset ^= rng.one_in(2) ? rng.below(8) : 0;
  } else {
    place.block = choose_block(item, rng);
    if (!item.has(Knob::stride)) place.offset = rng.below(kBlockSize);
  }
  place.offset = align_down(place.offset, size);
  if (misaligned && size > 1) {
    place.offset = std::min<u32>(place.offset, kBlockSize - u64{2} * size) + rng.between(1, size - 1);
  }
  recent_ = {place, recent_[0], recent_[1], recent_[2]};
  blocks_[place.block].stored_to |= stores;
  return blocks_[place.block].address + place.offset;
}

std::optional<u64> DataPool::pin(u64 address, unsigned size, u64 contents) {
  for (const auto& [was, now] : pinned_) {
    if (was.contains(address, size)) return now + (address - was.base);
  }
  const u64 offset = address % 8;
  const Region was{address - offset, align_up(offset + size, 8)};
  // The first block's room is kept.
  const auto range = budget_ >= kBlockSize + was.size ? claim(was.base, was.size, 8) : std::nullopt;
  if (!range) return std::nullopt;
  const u128 bytes = u128{contents} << 8 * offset;
  for (u64 at = 0; at < was.size; at += 8)
    emitter_.put(range->base + at, static_cast<u64>(bytes >> 8 * at), 8, Content::data);
  pinned_.emplace_back(was, range->base);
  return range->base + offset;
}

u64 DataPool::walk(u64 stride, u64 count, ValueKind values, Rng& rng) {
  // The first block comes first, so that a walk cannot use up the room for it.
  const auto range = blocks_.empty() ? std::nullopt : claim(blocks_.back().address, stride * count, 8);
  if (!range) return 0;
  for (u64 i = 0; i < count; ++i) fill({range->base + i * stride, 8}, values, rng);
  return range->base;
}

}  // namespace rvscout
