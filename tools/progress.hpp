#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace lanewise {

// While it lives, shows on stderr what is being done: only on a terminal, and only if that takes
// more than a moment.
class Progress {
 public:
  // Without a `total`, only the time is shown.
  explicit Progress(std::string doing, std::size_t total = 0);

  void advance() { done_.fetch_add(1, std::memory_order_relaxed); }

 private:
  void show(const std::stop_token& stop) const;

  std::string doing_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace lanewise
