// Counts the SA's answers, and logs why paths were refused.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "routing/fabric/diagnostic.hpp"
#include "sa/counts.hpp"
#include "sa/handler.hpp"

namespace lanewise {

// Any thread may call it. Each reason gets one line a minute at most.
class SaLog {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kQuietTime{60};

  explicit SaLog(std::function<void(const Diagnostic&)> write,
                 std::function<Clock::time_point()> now = Clock::now)
      : write_(std::move(write)), now_(std::move(now)) {}

  void note(const sa::Reply& reply, Lid requester);

  [[nodiscard]] sa::Counts counts() const;

 private:
  struct Kind {
    std::atomic<std::uint64_t> count = 0;
    std::atomic<std::uint64_t> count_when_logged = 0;
    std::atomic<Clock::time_point> quiet_until = Clock::time_point::min();
  };

  void note(sa::Reason reason, const sa::Reply& reply, Lid requester);

  std::function<void(const Diagnostic&)> write_;
  std::function<Clock::time_point()> now_;
  std::atomic<std::uint64_t> queries_ = 0;
  std::atomic<std::uint64_t> records_ = 0;
  std::array<Kind, sa::kReasonCount> kinds_;
};

}  // namespace lanewise
