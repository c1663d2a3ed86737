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
  if (selector == Selector::less) {
    if (value <= least) return std::nullopt;
    return std::min(most, static_cast<Unit>(raw(value) - 1));
  }
  if (selector != Selector::exactly) return most;
  return most < value ? std::nullopt : std::optional(value);
}

// Whether a query leaves room for the 1,024 bytes with which Tavor adapters do best.
bool allows_1k_mtu(const std::optional<Wanted<Mtu>>& wanted);

// `rate`, or the next lower one that a port can make sense of.
Rate understood(Rate rate, RateKnowledge port);

}  // namespace lanewise::sa
