// The responses that a pipelined bus still owes, in order.
#pragma once

#include <array>

#include "sim/environment/environment.hpp"

namespace rvscout {

struct Response {
  Reply reply;
  unsigned waits = 0;
  bool fetch = false;
};

class ResponseQueue {
 public:
  void clear() { head_ = tail_ = 0; }
  [[nodiscard]] bool full() const { return tail_ - head_ == slots_.size(); }
  [[nodiscard]] bool empty() const { return head_ == tail_; }
  void push(const Response& response) { slots_[tail_++ % slots_.size()] = response; }
  void pop() { ++head_; }

  // Call once a cycle. Null unless the oldest response has served its wait states.
  const Response* due(Environment& environment) {
    if (head_ == tail_) return nullptr;
    Response& oldest = slots_[head_ % slots_.size()];
    if (oldest.waits == 0) return &oldest;
    --oldest.waits;
    environment.wait(oldest.fetch);
    return nullptr;
  }

 private:
  std::array<Response, 8> slots_{};
  u64 head_ = 0;
  u64 tail_ = 0;
};

}  // namespace rvscout
