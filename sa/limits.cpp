#include "sa/limits.hpp"

namespace lanewise::sa {
namespace {

consteval Rate gigabits(double number) {
  return static_cast<Rate>(std::ranges::find(kRates, number, &RateName::gigabits) - kRates.begin());
}

}  // namespace

bool allows_1k_mtu(const std::optional<Wanted<Mtu>>& wanted) {
  return !wanted || (wanted->selector != Selector::best && granted(k1kMtu, wanted, kSmallestMtu));
}

Rate understood(Rate rate, RateKnowledge port) {
  if (rate == gigabits(28) && !port.width_2x)
    return port.extended_speeds ? gigabits(25) : gigabits(20);
  if (rate == gigabits(50) && !port.width_2x && !port.hdr) return gigabits(40);
  return port.hdr ? rate : std::min(rate, gigabits(300));
}

}  // namespace lanewise::sa
