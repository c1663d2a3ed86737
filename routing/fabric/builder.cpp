#include "routing/fabric/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace lanewise {
namespace {

Result<void> check_nodes(const Fabric& fabric) {
  if (fabric.switch_count() > kMaxSwitches) {
    return fail(
        {"FAB001",
         fmt::format("{} switches, and the limit is {}", fabric.switch_count(), kMaxSwitches),
         "split the fabric into subnets"});
  }
  for (const Node& node : fabric.nodes()) {
    const PortIndex first = fabric.find_port(node.guid, 0);
    if (first == node.first_port) continue;
    return fail({"FAB002",
                 fmt::format("{} and {} have the same GUID, {:#x}",
                             in_quotes(fabric.nodes()[fabric.port(first).node].name),
                             in_quotes(node.name), raw(node.guid)),
                 "give each node a GUID of its own"});
  }
  return {};
}

}  // namespace

std::uint32_t FabricBuilder::add_node(NodeKind kind, Guid guid, std::string name,
                                      PortNumber port_count) {
  const auto node = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(
      {kind, guid, std::move(name), static_cast<PortIndex>(ports_.size()), port_count});
  for (unsigned number = 0; number <= port_count; ++number) {
    Port& port = ports_.emplace_back();
    port.node = node;
    port.number = static_cast<PortNumber>(number);
    port.address.guid = Guid{raw(guid) + (kind == NodeKind::switch_node ? 0 : number)};
  }
  return node;
}

void FabricBuilder::set_lanes(PortRef port, PortLanes lanes) {
  lanes.vls = std::max<std::uint8_t>(1, std::min(lanes.vls, lanes.low_entries));
  ports_[index_of(port)].lanes = lanes;
}

void FabricBuilder::set_vls_everywhere(std::uint8_t vls) {
  for (Port& port : ports_) port.lanes = {vls, vls, vls};
}

PortIndex FabricBuilder::index_of(PortRef port) const {
  const Node& node = nodes_.at(port.node);
  if (port.number > node.port_count) throw std::out_of_range("no such port");
  return node.first_port + port.number;
}

bool FabricBuilder::connect(PortRef a, PortRef b, LinkRate rate) {
  const PortIndex from = index_of(a);
  const PortIndex to = index_of(b);
  const bool free = ports_[from].peer == kNone && ports_[to].peer == kNone;
  if (from == to || (!free && ports_[from].peer != to)) return false;
  // Where the two ends disagree, the cable runs at the slower one's rate.
  if (!free && ports_[from].rate.megabits_per_second() <= rate.megabits_per_second()) return true;
  ports_[from].peer = to;
  ports_[to].peer = from;
  ports_[from].rate = ports_[to].rate = rate;
  return true;
}

std::vector<std::uint32_t> FabricBuilder::guid_order() const {
  std::vector<std::uint32_t> order(nodes_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t node) {
    return std::pair(nodes_[node].kind != NodeKind::switch_node, nodes_[node].guid);
  });
  return order;
}

Result<void> FabricBuilder::assign_missing_lids(std::uint8_t lmc) {
  unsigned next = 1;
  std::vector<bool> taken(std::size_t{2} << 16);
  for (const Port& port : ports_) {
    std::fill_n(taken.begin() + raw(port.address.lid), port.address.lid_count(), true);
  }
  for (const std::uint32_t index : guid_order()) {
    const Node& node = nodes_[index];
    const bool is_switch = node.kind == NodeKind::switch_node;
    for (Port& port : std::span(ports_).subspan(node.first_port, node.port_count + 1U)) {
      const bool is_end = is_switch ? port.number == 0 : port.peer != kNone;
      if (!is_end || port.address.lid != kNoLid) continue;
      port.address.lmc = is_switch ? 0 : lmc;
      const unsigned count = 1U << port.address.lmc;
      while (next % count != 0 ||
             std::count(taken.begin() + next, taken.begin() + next + count, true) > 0) {
        ++next;
      }
      if (next + count - 1 > kMaxUnicastLid) {
        return fail({"FAB003", fmt::format("the fabric needs more than {} LIDs", kMaxUnicastLid),
                     "lower the LMC or split the fabric into subnets"});
      }
      port.address.lid = static_cast<Lid>(next);
      next += count;
    }
  }
  return {};
}

Result<void> FabricBuilder::index_lids(Fabric& fabric) {
  auto& owners = fabric.port_by_lid_;
  for (PortIndex index = 0; index < fabric.ports_.size(); ++index) {
    const Address& address = fabric.ports_[index].address;
    if (address.lid == kNoLid) continue;
    const unsigned limit = raw(address.lid) + address.lid_count();
    if (limit - 1 > kMaxUnicastLid) {
      return fail(
          {"FAB004",
           fmt::format("{} has LID {}, which is not unicast", fabric.describe(index), limit - 1),
           fmt::format("use LIDs from 1 to {}", kMaxUnicastLid)});
    }
    if (owners.size() < limit) owners.resize(limit, kNone);
    for (unsigned lid = raw(address.lid); lid < limit; ++lid) {
      if (owners[lid] != kNone) {
        return fail({"FAB005",
                     fmt::format("{} and {} both have LID {}", fabric.describe(owners[lid]),
                                 fabric.describe(index), lid),
                     "give each port LIDs of its own"});
      }
      owners[lid] = index;
    }
  }
  return {};
}

Result<Fabric> FabricBuilder::build() const {
  Fabric fabric;
  fabric.nodes_.reserve(nodes_.size());
  fabric.ports_.reserve(ports_.size());
  std::vector<std::uint32_t> new_index(nodes_.size());
  for (const std::uint32_t old : guid_order()) {
    new_index[old] = static_cast<std::uint32_t>(fabric.nodes_.size());
    Node& node = fabric.nodes_.emplace_back(nodes_[old]);
    const auto first = ports_.begin() + node.first_port;
    node.first_port = static_cast<PortIndex>(fabric.ports_.size());
    fabric.ports_.insert(fabric.ports_.end(), first, first + node.port_count + 1);
    if (node.kind == NodeKind::switch_node) ++fabric.switch_count_;
  }
  for (Port& port : fabric.ports_) {
    port.node = new_index[port.node];
    if (port.peer == kNone) continue;
    const Port& peer = ports_[port.peer];
    const std::uint32_t peer_node = new_index[peer.node];
    port.peer = fabric.port_index(peer_node, peer.number);
    port.peer_switch = peer_node < fabric.switch_count_ ? peer_node : kNone;
  }
  fabric.hosts_on_.resize(fabric.switch_count_);
  for (const Port& port : fabric.ports_) {
    const bool faces_host =
        port.node < fabric.switch_count_ && port.peer != kNone && port.peer_switch == kNone;
    if (faces_host && fabric.ports_[port.peer].address.lid != kNoLid) {
      fabric.hosts_on_[port.node].push_back(port.peer);
    }
  }
  return check_nodes(fabric).and_then([&] { return index_lids(fabric); }).transform([&] {
    return std::move(fabric);
  });
}

}  // namespace lanewise
