#include "routing/tables/parallel.hpp"

#include <algorithm>
#include <future>
#include <vector>

namespace lanewise {

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(unsigned, std::size_t)>& work) {
  // The items are switches. For fewer, the work is over before a new thread has a core.
  constexpr std::size_t kLeastPerThread = 192;
  const auto parts =
      std::clamp<std::size_t>(count / kLeastPerThread, 1, std::clamp(threads, 1U, kMostThreads));
  std::vector<std::future<void>> others;
  for (unsigned part = 1; part < parts; ++part) {
    // With both policies allowed, a part runs in this thread if no other can be started.
    others.push_back(
        std::async(std::launch::async | std::launch::deferred, std::cref(work), part, parts));
  }
  work(0, parts);
  for (auto& other : others) other.get();
}

}  // namespace lanewise
