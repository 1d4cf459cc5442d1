// The same work on several threads.
#pragma once

#include <atomic>
#include <future>
#include <vector>

namespace rvscout {

// Returns when all have finished. Throws what any of them threw.
template <class Work>
void on_threads(std::size_t count, const Work& work) {
  std::vector<std::future<void>> threads(count);
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace rvscout
