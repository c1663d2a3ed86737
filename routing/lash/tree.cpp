#include "routing/lash/tree.hpp"

#include <algorithm>

namespace lanewise::lash {

void measure_tree(const SwitchGraph& graph, SwitchIndex target, std::span<const Slot> tree,
                  std::vector<Hops>& hops) {
  const auto after = [&](SwitchIndex sw) { return graph.to(graph.link_at(sw, tree[sw])); };
  // Most trees have only shortest paths, which is far quicker to confirm.
  const auto distances = graph.distances(target);
  const auto gets_nearer = [&](SwitchIndex sw) {
    return sw == target || (tree[sw] != kNoSlot && distances[after(sw)] < distances[sw]);
  };
  if (std::all_of(graph.switches().begin(), graph.switches().end(), gets_nearer)) {
    hops.assign(distances.begin(), distances.end());
    return;
  }

  constexpr Hops kUnknown = 0xFFFF;
  hops.resize(graph.size());
  std::ranges::transform(tree, hops.begin(),
                         [](Slot slot) { return slot == kNoSlot ? kUnreachable : kUnknown; });
  hops[target] = 0;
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
