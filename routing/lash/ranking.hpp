// Orders of all switches, from the top down, for up*/down*. In each, every switch but the first of
// its connected part has a neighbour before it.
#pragma once

#include <vector>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

struct Rankings {
  // For trees. Next comes the switch within reach that is nearest to the hosts. That puts a spine
  // right after one of its neighbours, so no path between leaves has to dip through it, wherever
  // hosts are attached or cables are missing.
  std::vector<SwitchIndex> central_first;

  // For the rest. Next comes the switch with the most neighbours before it, which spreads the
  // forbidden turns evenly instead of driving paths to the root.
  std::vector<SwitchIndex> compact;
};

Rankings rank_switches(const SwitchGraph& graph);

}  // namespace lanewise::lash
