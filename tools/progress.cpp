#include "tools/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

namespace lanewise {

Progress::Progress(std::string doing, std::size_t total) : doing_(std::move(doing)), total_(total) {
  if (isatty(STDERR_FILENO) != 0)
    thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void Progress::show(const std::stop_token& stop) const {
  constexpr std::chrono::milliseconds kTick(250);
  constexpr const char* kClearLine = "\r\x1b[K";
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  unsigned ticks = 0;
  while (!timer.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); })) {
    const std::string share = total_ == 0 ? "" : fmt::format(" {}%,", done_ * 100 / total_);
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(++ticks * kTick);
    std::fputs(fmt::format("{}{}:{} {} s", kClearLine, doing_, share, seconds.count()).c_str(),
               stderr);
  }
  if (ticks > 0) std::fputs(kClearLine, stderr);
}

}  // namespace lanewise
