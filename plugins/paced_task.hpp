#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lanewise {

// Runs `work` on a thread of its own after each request. Requests that come while it works or
// rests are served together, so that a flood of them takes a fifth of one core at most.
class PacedTask {
 public:
  explicit PacedTask(std::function<void()> work)
      : work_(std::move(work)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void request();

 private:
  void run(const std::stop_token& stop);

  std::function<void()> work_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool is_requested_ = false;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace lanewise
