#include "routing/verify/multicast_waits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "routing/verify/finding.hpp"
#include "routing/verify/lane_check.hpp"

namespace lanewise {
namespace {

std::span<const PortIndex> ports_on(const Fabric& fabric, const MulticastTree& tree,
                                    SwitchIndex sw) {
  const Node& node = fabric.switches()[sw];
  return {std::ranges::lower_bound(tree, node.first_port),
          std::ranges::upper_bound(tree, node.first_port + node.port_count)};
}

Result<void> check_reach(const Fabric& fabric, std::span<const std::size_t> part_of,
                         std::span<const PortIndex> members, const MulticastTree& tree) {
  boost::disjoint_sets_with_storage<> joined(fabric.switch_count());
  for (const PortIndex index : tree) {
    const Port& port = fabric.port(index);
    if (port.peer_switch == kNone || port.peer < index ||
        !std::ranges::binary_search(tree, port.peer))
      continue;
    if (joined.find_set(port.node) == joined.find_set(port.peer_switch)) {
      return finding("VER002",
                     fmt::format("multicast packets circle through {}", fabric.describe(index)));
    }
    joined.union_set(port.node, port.peer_switch);
  }
  std::map<std::size_t, SwitchIndex> first_in_part;
  for (const PortIndex member : members) {
    const PortIndex port = fabric.delivering_port(member);
    if (port == kNone) continue;
    const SwitchIndex sw = fabric.port(port).node;
    const SwitchIndex first = first_in_part.try_emplace(part_of[sw], sw).first->second;
    if (!std::ranges::binary_search(tree, port) || joined.find_set(sw) != joined.find_set(first)) {
      return finding("VER007",
                     fmt::format("the multicast tree does not join {} to the other members",
                                 fabric.describe(member)));
    }
  }
  return {};
}

// Of the packets that the tree's other ports copy to `out`.
Result<void> add_waits_at(const Fabric& fabric, const LaneTables& lanes, const MulticastTree& tree,
                          PortIndex out, Sl sl, Waits& waits) {
  const Port& port = fabric.port(out);
  std::uint32_t inlets = 0;
  for (const PortIndex in : ports_on(fabric, tree, port.node))
    inlets |= in == out ? 0 : 1U << lanes.inlet_of[in];
  for (Inlet inlet = 0; inlet < lanes.inlet_count; ++inlet) {
    if ((inlets >> inlet & 1U) == 0) continue;
    if (auto sent = check_lane(fabric, lanes, out, inlet, sl); !sent) return sent;
    if (port.peer_switch == kNone) continue;
    const Buffer held = buffer_of(out, lanes.profile(out).by_inlet[inlet][raw(sl)]);
    for (const PortIndex onward : ports_on(fabric, tree, port.peer_switch)) {
      if (onward == port.peer || fabric.port(onward).peer_switch == kNone) continue;
      waits.emplace_back(held, buffer_of(onward, lanes.sl_to_vl(port.peer, onward)[raw(sl)]));
    }
  }
  return {};
}

Result<void> add_waits(const Fabric& fabric, const LaneTables& lanes,
                       std::span<const PortIndex> members, const MulticastTree& tree, Sl sl,
                       Waits& waits) {
  for (const PortIndex member : members) {
    if (fabric.delivering_port(member) == kNone) continue;
    if (auto sent = check_lane(fabric, lanes, member, lanes.inlet_of[member], sl); !sent)
      return sent;
  }
  for (const PortIndex out : tree) {
    if (auto sent = add_waits_at(fabric, lanes, tree, out, sl, waits); !sent) return sent;
  }
  return {};
}

}  // namespace

Result<Waits> multicast_waits(const Fabric& fabric, const LaneTables& lanes,
                              std::span<const std::size_t> part_of,
                              std::span<const PortIndex> members, const MulticastTree& tree,
                              SlSet sls) {
  Result<void> outcome = check_reach(fabric, part_of, members, tree);
  Waits waits;
  for (std::uint8_t sl = 0; outcome && sl < kSlCount; ++sl) {
    if (sls[sl]) outcome = add_waits(fabric, lanes, members, tree, Sl{sl}, waits);
  }
  if (!outcome) return tl::unexpected(outcome.error());
  std::ranges::sort(waits);
  waits.erase(std::unique(waits.begin(), waits.end()), waits.end());
  return waits;
}

}  // namespace lanewise
