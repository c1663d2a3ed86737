#include "routing/lash/acyclic_turns.hpp"

#include <algorithm>

namespace lanewise::lash {

// Cycles are about as long as the fabric is wide. Longer searches take much time for few turns.
constexpr std::size_t kLinksSearchedPerHop = 16;

AcyclicTurns::AcyclicTurns(const SwitchGraph& graph, std::span<const LinkIndex> order)
    : search_limit_(kLinksSearchedPerHop * graph.diameter()),
      position_(graph.link_count()),
      mark_(graph.link_count()) {
  for (LinkIndex link = 0; link < graph.link_count(); ++link) {
    position_[order[link]] = link;
    before_.begin.push_back(graph.link(link).first_turn);
    after_.begin.push_back(graph.link(graph.link(link).reverse).first_turn);
  }
  for (Neighbours* side : {&before_, &after_}) {
    side->rows.resize(graph.turn_count());
    side->end = side->begin;
  }
}

bool AcyclicTurns::add(LinkIndex in, LinkIndex out) {
  if (!in_order(in, out) && !make_way(in, out)) return false;
  after_.rows[after_.end[in]++] = out;
  before_.rows[before_.end[out]++] = in;
  return true;
}

void AcyclicTurns::take_back(LinkIndex in, LinkIndex out) {
  --after_.end[in];
  --before_.end[out];
}

// Searches forwards from `out` and backwards from `in` by turns, between their two positions. If
// the searches meet, there is a cycle. Otherwise what they found swaps places.
bool AcyclicTurns::make_way(LinkIndex in, LinkIndex out) {
  const std::uint32_t forwards = ++search_;
  const std::uint32_t backwards = ++search_;
  const std::uint32_t low = position_[out];
  const std::uint32_t span = position_[in] - low;
  ahead_.assign(1, out);
  behind_.assign(1, in);
  mark_[out] = forwards;
  mark_[in] = backwards;
  const auto visit = [&](const Neighbours& side, std::vector<LinkIndex>& found, std::size_t index,
                         std::uint32_t own, std::uint32_t opposite) {
    if (index >= found.size()) return true;
    for (const LinkIndex link : side.of(found[index])) {
      if (position_[link] - low > span || mark_[link] == own) continue;
      if (mark_[link] == opposite) return false;
      mark_[link] = own;
      found.push_back(link);
    }
    return true;
  };
  for (std::size_t index = 0; index < std::max(ahead_.size(), behind_.size()); ++index) {
    if (!visit(after_, ahead_, index, forwards, backwards) ||
        !visit(before_, behind_, index, backwards, forwards) ||
        ahead_.size() + behind_.size() > search_limit_) {
      return false;
    }
  }
  const auto position_of = [&](LinkIndex link) { return position_[link]; };
  std::ranges::sort(behind_, {}, position_of);
  std::ranges::sort(ahead_, {}, position_of);
  places_.resize(behind_.size() + ahead_.size());
  const auto middle = std::ranges::transform(behind_, places_.begin(), position_of).out;
  std::ranges::transform(ahead_, middle, position_of);
  std::inplace_merge(places_.begin(), middle, places_.end());
  auto place = places_.begin();
  for (const LinkIndex link : behind_) position_[link] = *place++;
  for (const LinkIndex link : ahead_) position_[link] = *place++;
  return true;
}

}  // namespace lanewise::lash
