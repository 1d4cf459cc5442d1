// Up to 64 bits of a model's port, read and written in place.
#pragma once

#include <cstring>

#include "base/bits.hpp"

namespace rvscout {

// A signal that is not wired reads as zero, and ignores writes.
class Signal {
 public:
  Signal() = default;
  // The bits lie within one word of `bytes` bytes: 1, 2, 4, 8 or 12.
  Signal(void* data, unsigned bytes, unsigned low, unsigned width, bool inverted)
      : data_(data), mask_(low_mask(width)), flip_(inverted ? mask_ : 0), bytes_(bytes), low_(low) {}

  [[nodiscard]] bool wired() const { return bytes_ != 0; }
  [[nodiscard]] unsigned width() const { return std::popcount(mask_); }

  [[nodiscard]] u64 get() const {
    switch (bytes_) {
      case 1: return load<u8, 1>();
      case 2: return load<u16, 2>();
      case 4: return load<u32, 4>();
      case 8: return load<u64, 8>();
      case 12: return load<u128, 12>();
      default: return 0;
    }
  }
  [[nodiscard]] bool high() const { return get() != 0; }

  void set(u64 value) const {
    switch (bytes_) {
      case 1: return store<u8, 1>(value);
      case 2: return store<u16, 2>(value);
      case 4: return store<u32, 4>(value);
      case 8: return store<u64, 8>(value);
      case 12: return store<u128, 12>(value);
      default: return;
    }
  }
  void drive(bool level) const { set(level ? 1 : 0); }

 private:
  template <class Word, std::size_t Bytes>
  [[nodiscard]] u64 load() const {
    Word word = 0;
    std::memcpy(&word, data_, Bytes);
    return (static_cast<u64>(word >> low_) & mask_) ^ flip_;
  }

  template <class Word, std::size_t Bytes>
  void store(u64 value) const {
    Word word = 0;
    std::memcpy(&word, data_, Bytes);
    word = (word & ~(static_cast<Word>(mask_) << low_)) | static_cast<Word>((value ^ flip_) & mask_) << low_;
    std::memcpy(data_, &word, Bytes);
  }

  void* data_ = nullptr;
  u64 mask_ = 0;
  u64 flip_ = 0;
  u8 bytes_ = 0;
  u8 low_ = 0;
};

}  // namespace rvscout
