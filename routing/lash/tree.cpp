#include "routing/lash/tree.hpp"

#include <algorithm>

namespace lanewise::lash {

void measure_tree(const SwitchGraph& graph, SwitchIndex target, std::span<const Slot> tree,
                  std::vector<Hops>& hops) {
  constexpr Hops kUnknown = 0xFFFF;
  hops.resize(graph.size());
  std::ranges::transform(tree, hops.begin(),
                         [](Slot slot) { return slot == kNoSlot ? kUnreachable : kUnknown; });
  hops[target] = 0;
  const auto after = [&](SwitchIndex sw) { return graph.to(graph.link_at(sw, tree[sw])); };
  for (const SwitchIndex start : graph.switches()) {
    unsigned length = 0;
    SwitchIndex known = start;
    for (; hops[known] == kUnknown; known = after(known)) ++length;
    for (SwitchIndex sw = start; sw != known; sw = after(sw)) {
      hops[sw] = static_cast<Hops>(std::min<unsigned>(hops[known] + length--, kUnreachable));
    }
  }
}

}  // namespace lanewise::lash
