#include "plugins/sa_log.hpp"

#include <fmt/core.h>

namespace lanewise {
namespace {

using sa::Reason;

bool is_about_sl(Reason reason) { return reason >= Reason::sl_dropped; }

// A query for many paths is meant to leave out those that lack what it asks for.
bool is_notable(Reason reason, const sa::Answer& answer) {
  return answer.records.empty() || is_about_sl(reason) || reason == Reason::no_route ||
         reason == Reason::forwarding_loop;
}

Diagnostic line_for(Reason reason, const sa::Reply& reply, Lid requester, std::uint64_t count) {
  const sa::Tally::Entry& first = reply.answer.tally[reason];
  const sa::ReasonText& text = text_of(reason);
  std::string what = reason == Reason::sl_overridden ? "answered" : "refused";
  if (first.source != kNoLid && first.destination != kNoLid)
    what += fmt::format(" LID {} to LID {}", raw(first.source), raw(first.destination));
  what += fmt::format(" for LID {}: {}", raw(requester), text.meaning);
  if (is_about_sl(reason) && reply.demands.sl) {
    what += fmt::format(" (asked for SL {}, has SL {})", raw(*reply.demands.sl), raw(first.sl));
  } else if (is_about_sl(reason)) {
    what += fmt::format(" (SL {})", raw(first.sl));
  }
  if (count > 1) what += fmt::format(", and {} more since this was last logged", count - 1);
  return {std::string(text.code), what, std::string(text.remedy), "path query"};
}

}  // namespace

void SaLog::note(const sa::Reply& reply, Lid requester) {
  queries_.fetch_add(1, std::memory_order_relaxed);
  records_.fetch_add(reply.answer.records.size(), std::memory_order_relaxed);
  if (reply.answer.tally.empty()) return;
  for (std::size_t index = 0; index < sa::kReasonCount; ++index) {
    const auto reason = static_cast<Reason>(index);
    if (reply.answer.tally[reason].count > 0 && is_notable(reason, reply.answer))
      note(reason, reply, requester);
  }
}

void SaLog::note(Reason reason, const sa::Reply& reply, Lid requester) {
  Kind& kind = kinds_[raw(reason)];
  kind.count += reply.answer.tally[reason].count;
  const Clock::time_point now = now_();
  Clock::time_point until = kind.quiet_until;
  if (now < until || !kind.quiet_until.compare_exchange_strong(until, now + kQuietTime)) return;
  const std::uint64_t count = kind.count;
  write_(line_for(reason, reply, requester, count - kind.count_when_logged.exchange(count)));
}

sa::Counts SaLog::counts() const {
  sa::Counts counts{queries_, records_};
  for (std::size_t index = 0; index < sa::kReasonCount; ++index)
    counts.by_reason[index] = kinds_[index].count;
  return counts;
}

}  // namespace lanewise
