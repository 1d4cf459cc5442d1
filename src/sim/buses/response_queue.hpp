// The responses that a pipelined bus still owes, in order.
#pragma once

#include "sim/environment/environment.hpp"

namespace rvscout {
inline namespace RVSCOUT_LANGUAGE {

struct Response {
  Reply reply;
  Word waits = 0;
  Bit fetch = false;
};

class ResponseQueue : public Fifo<Response, 8> {
 public:
  // Call once a cycle. Returns whether the oldest response has served its wait states.
  Bit is_due(Environment& environment) {
    Bit due = false;
    when(!empty(), [&] {
      due = front().waits == 0;
      when(!due, [&] {
        front().waits -= 1;
        environment.wait(front().fetch);
      });
    });
    return due;
  }
};

}  // namespace RVSCOUT_LANGUAGE
}  // namespace rvscout
