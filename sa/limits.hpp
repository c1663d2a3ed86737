// Fits a path's MTU, rate and packet lifetime to what was asked for.
#pragma once

#include "sa/directory.hpp"
#include "sa/query.hpp"

namespace lanewise::sa {

// A path that has `most` can also have anything less, down to `least`.
template <class Unit>
std::optional<Unit> granted(Unit most, const std::optional<Wanted<Unit>>& wanted, Unit least) {
  if (!wanted) return most;
  const auto [selector, value] = *wanted;
  if (selector == Selector::greater && most <= value) return std::nullopt;
  if (selector == Selector::less && most >= value)
    return value <= least ? std::nullopt : std::optional(static_cast<Unit>(raw(value) - 1));
  if (selector != Selector::exactly) return most;
  return most < value ? std::nullopt : std::optional(value);
}

// Whether a query leaves room for the 1,024 bytes with which Tavor adapters do best.
inline bool allows_1k_mtu(const std::optional<Wanted<Mtu>>& wanted) {
  return !wanted || (wanted->selector != Selector::best && granted(k1kMtu, wanted, kSmallestMtu));
}

consteval Rate gigabits(double number) {
  return static_cast<Rate>(std::ranges::find(kRates, number, &RateName::gigabits) - kRates.begin());
}

// `rate`, or the next lower one that a port can make sense of.
inline Rate understood(Rate rate, RateKnowledge port) {
  if (rate == gigabits(28) && !port.width_2x)
    return port.extended_speeds ? gigabits(25) : gigabits(20);
  if (rate == gigabits(50) && !port.width_2x && !port.hdr) return gigabits(40);
  return port.hdr ? rate : std::min(rate, gigabits(300));
}

}  // namespace lanewise::sa
