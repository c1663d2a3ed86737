#include "qos/ranges.hpp"

#include <algorithm>

namespace lanewise::qos {

Ranges::Ranges(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::first);
  for (const Interval& next : intervals) {
    const bool joins = !intervals_.empty() && (next.first <= intervals_.back().last ||
                                               next.first - 1 == intervals_.back().last);
    if (joins) {
      intervals_.back().last = std::max(intervals_.back().last, next.last);
    } else {
      intervals_.push_back(next);
    }
  }
}

bool Ranges::contains(std::uint64_t number) const {
  const auto found = std::ranges::lower_bound(intervals_, number, {}, &Interval::last);
  return found != intervals_.end() && found->first <= number;
}

}  // namespace lanewise::qos
