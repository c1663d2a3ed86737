#include "routing/lash/up_down.hpp"

#include <algorithm>

namespace lanewise::lash {

UpDown::UpDown(const SwitchGraph& graph, std::span<const SwitchIndex> ranking)
    : graph_(graph), climbs_(graph.link_count()), spanning_tree_(graph.size(), kNoSlot) {
  std::vector<Hops> depth(graph.size(), kUnreachable);  // of the switches ranked so far
  for (const SwitchIndex sw : ranking) {
    Hops nearest = kUnreachable;
    for (const LinkIndex link : graph.links_from(sw)) {
      const Hops above = depth[graph.to(link)];
      climbs_[link] = above != kUnreachable ? 1 : 0;
      if (above >= nearest) continue;
      nearest = above;
      spanning_tree_[sw] = graph.slot_of(sw, link);
    }
    depth[sw] = nearest == kUnreachable ? 0 : nearest + 1;
  }
}

std::vector<LayerMask> UpDown::allowed_turns() const {
  std::vector<LayerMask> allowed(graph_.turn_count());
  for (const SwitchIndex sw : graph_.switches()) {
    for (const LinkIndex out : graph_.links_from(sw)) {
      for (const LinkIndex back : graph_.links_from(sw)) {
        const bool is_valley = climbs(back) && climbs(out);
        allowed[graph_.turn(graph_.link(back).reverse, out)] = is_valley ? 0 : mask_of(0);
      }
    }
  }
  return allowed;
}

// No switch is left out. The highest one whose path only descends is the root, or else its parent
// would join it; and from the root downwards every switch can climb to one that has a path.
void UpDown::complete_tree(SwitchIndex target, std::span<Slot> tree,
                           std::vector<Hops>& hops) const {
  measure_tree(graph_, target, tree, hops);
  const std::vector<Hops> given_hops = hops;
  std::vector<SwitchIndex> given;
  sort_by_hops(hops, given);
  std::vector<SwitchIndex> level;
  std::vector<SwitchIndex> next_level;
  const auto offer_path_of = [&](SwitchIndex sw) {
    const bool goes_up = sw != target && climbs(graph_.link_at(sw, tree[sw]));
    const Hops length = hops[sw] + 1;
    for (const LinkIndex link : graph_.links_from(sw)) {
      const SwitchIndex near = graph_.to(link);
      // A descending path can be joined from above too, so it replaces one that is as long.
      const bool is_wanted =
          climbs(link) ? !goes_up && hops[near] >= length : hops[near] == kUnreachable;
      if (!is_wanted || given_hops[near] != kUnreachable) continue;
      if (hops[near] == kUnreachable) next_level.push_back(near);
      tree[near] = graph_.link(link).reverse_slot;
      hops[near] = length;
    }
  };
  auto next_given = given.begin();
  std::size_t missing = graph_.size() - given.size();
  for (Hops length = 0; missing > 0 && (!level.empty() || next_given != given.end()); ++length) {
    for (; next_given != given.end() && hops[*next_given] == length; ++next_given)
      level.push_back(*next_given);
    next_level.clear();
    std::ranges::for_each(level, offer_path_of);
    missing -= next_level.size();
    level.swap(next_level);
  }
}

}  // namespace lanewise::lash
