#include "routing/tables/multicast.hpp"

#include <algorithm>

namespace lanewise {

MulticastTree multicast_tree(const Fabric& fabric, const Routes& routes,
                             std::span<const PortIndex> members) {
  const auto uplink = [&](SwitchIndex sw) {
    const PortNumber number = routes.multicast_uplink[sw];
    return number == kNoPort ? kNone : fabric.port_index(sw, number);
  };
  MulticastTree tree;
  std::vector<unsigned> branches(
      fabric.switch_count());  // members, and children with members below
  std::vector<SwitchIndex> a_child(fabric.switch_count(), kNone);
  std::vector<SwitchIndex> roots;
  for (const PortIndex member : members) {
    const PortIndex port = fabric.delivering_port(member);
    if (port == kNone) continue;
    tree.push_back(port);
    for (SwitchIndex sw = fabric.port(port).node; branches[sw]++ == 0;) {
      if (uplink(sw) == kNone) {
        roots.push_back(sw);
        break;
      }
      const SwitchIndex parent = fabric.port(uplink(sw)).peer_switch;
      a_child[parent] = sw;
      sw = parent;
    }
  }
  // Cut off the stem between the root and the first switch where the tree forks.
  for (SwitchIndex sw : roots) {
    while (branches[sw] == 1 && a_child[sw] != kNone) {
      branches[sw] = 0;
      sw = a_child[sw];
    }
    branches[sw] = 0;
  }
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    if (branches[sw] == 0) continue;
    tree.push_back(uplink(sw));
    tree.push_back(fabric.port(uplink(sw)).peer);
  }
  std::ranges::sort(tree);
  tree.erase(std::unique(tree.begin(), tree.end()), tree.end());
  return tree;
}

}  // namespace lanewise
