#include "routing/lash/favourites.hpp"

#include <algorithm>

namespace lanewise::lash {
namespace {

// Higher than any path's price, and low enough to add one to.
constexpr Price kUnwanted = Price{1} << 61U;

// The discount, as a part of the load that a tree can bring. A larger one also draws senders onto
// cables that are really busier.
constexpr Price kParts = 6;

}  // namespace

void Favourites::aim_at(const Choices& choices, std::span<const Price> prices) {
  std::ranges::fill(relays_, Relay{});
  for (const Choices::Step& step : choices.steps_from_afar()) {
    Relay& relay = relays_[step.sw];
    const std::int64_t all = relay.senders + step.hosts;
    relay.mean_approach =
        relay.senders == 0
            ? kUnwanted
            : static_cast<Price>(relay.approach / static_cast<double>(relay.senders));
    if (all == 0) continue;
    const double so_far = relay.approach / static_cast<double>(all);
    const std::int64_t senders = std::min(hosts_, all);
    const Price* price = &prices[step.first_choice];
    for (const Choices::Choice& choice : choices.of(step)) {
      // Ties go by port number, which follows the cabling plan where GUIDs do not.
      const Price own = (*price++ & ~kNameBits) + choice.number;
      relays_[choice.to].senders += senders;
      relays_[choice.to].approach +=
          static_cast<double>(senders) * (so_far + static_cast<double>(own));
    }
  }
}

Favourites::Favourite Favourites::pick(std::span<const Choices::Step> level,
                                       std::span<const Price> costs) {
  SwitchIndex best = level.front().sw;
  Price least = std::numeric_limits<Price>::max();
  for (const Choices::Step& step : level) {
    const Price price = costs[step.sw] + relays_[step.sw].mean_approach;
    if (price >= least) continue;
    least = price;
    best = step.sw;
  }
  // The way there gets dearer too, so switches with parallel cables to the target take turns.
  relays_[best].mean_approach += hosts_ * kFastestWeight * kOnePair / std::ssize(relays_);
  return {best, std::min(hosts_, relays_[best].senders) * kFastestWeight / kParts * kOnePair};
}

}  // namespace lanewise::lash
