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

class Flood {
 public:
  Flood(const Fabric& fabric, const LaneTables& lanes, const MulticastTree& tree, SlSet sls)
      : fabric_(fabric), lanes_(lanes), tree_(tree), sls_(sls), check_(fabric, lanes) {
    for (unsigned sl = 0; sl < kSlCount; ++sl) {
      if (sls[sl]) sl_list_.push_back(sl);
    }
  }

  Result<Waits> from(std::span<const PortIndex> members) && {
    for (const PortIndex member : members) {
      if (fabric_.delivering_port(member) == kNone) continue;
      if (auto sent = check_(member, lanes_.inlet_of[member], sls_); !sent)
        return std::unexpected(sent.error());
    }
    for (std::size_t done = 0; done < tree_.size();) {
      const auto ports = ports_on(fabric_, tree_, fabric_.port(tree_[done]).node);
      if (auto sent = copy_among(ports); !sent) return std::unexpected(sent.error());
      done += std::max<std::size_t>(1, ports.size());
    }
    return std::move(waits_);
  }

 private:
  // At one switch.
  Result<void> copy_among(std::span<const PortIndex> ports) {
    inlets_.clear();
    for (const PortIndex in : ports) {
      const auto known = std::ranges::find(inlets_, lanes_.inlet_of[in], &Feed::inlet);
      if (known == inlets_.end()) {
        inlets_.push_back({lanes_.inlet_of[in], in});
      } else {
        known->only_port = kNone;
      }
    }
    for (const PortIndex out : ports) {
      const std::size_t first = waits_.size();
      for (const auto& [inlet, only_port] : inlets_) {
        if (only_port == out) continue;
        if (auto sent = check_(out, inlet, sls_); !sent) return sent;
        if (fabric_.port(out).peer_switch != kNone) add_waits(out, inlet);
      }
      const auto added = waits_.begin() + static_cast<std::ptrdiff_t>(first);
      std::sort(added, waits_.end());
      waits_.erase(std::unique(added, waits_.end()), waits_.end());
    }
    return {};
  }

  void add_waits(PortIndex out, Inlet inlet) {
    const Port& port = fabric_.port(out);
    const SlToVl& held = lanes_.profile(out).by_inlet[inlet];
    for (const PortIndex onward : ports_on(fabric_, tree_, port.peer_switch)) {
      if (onward == port.peer || fabric_.port(onward).peer_switch == kNone) continue;
      const SlToVl& wanted = lanes_.sl_to_vl(port.peer, onward);
      for (const unsigned sl : sl_list_)
        waits_.emplace_back(buffer_of(out, held[sl]), buffer_of(onward, wanted[sl]));
    }
  }

  struct Feed {
    Inlet inlet;
    PortIndex only_port;  // kNone if several of the tree's ports are this inlet
  };

  const Fabric& fabric_;
  const LaneTables& lanes_;
  const MulticastTree& tree_;
  SlSet sls_;
  std::vector<unsigned> sl_list_;
  LaneCheck check_;
  std::vector<Feed> inlets_;
  Waits waits_;
};

}  // namespace

Result<Waits> multicast_waits(const Fabric& fabric, const LaneTables& lanes,
                              std::span<const std::size_t> part_of,
                              std::span<const PortIndex> members, const MulticastTree& tree,
                              SlSet sls) {
  return check_reach(fabric, part_of, members, tree).and_then([&] {
    return Flood(fabric, lanes, tree, sls).from(members);
  });
}

}  // namespace lanewise
