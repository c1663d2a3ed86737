#pragma once

#include <cstddef>
#include <functional>

namespace lanewise {

inline constexpr unsigned kMostThreads = 8;

// Shares `count` items among at most `threads` calls of work(part, parts), which run side by side.
// Each takes the items part, part + parts, and so on. All have ended when it returns or throws.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(unsigned, std::size_t)>& work);

}  // namespace lanewise
