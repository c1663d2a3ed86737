#include "plugins/paced_task.hpp"

namespace lanewise {

void PacedTask::request() {
  const std::scoped_lock lock(mutex_);
  is_requested_ = true;
  wake_.notify_one();
}

void PacedTask::run(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kLeastRest{10};
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return is_requested_; }) && !stop.stop_requested()) {
    is_requested_ = false;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    work_();
    lock.lock();
    wake_.wait_for(lock, stop, kLeastRest + 4 * (Clock::now() - start), [] { return false; });
  }
}

}  // namespace lanewise
