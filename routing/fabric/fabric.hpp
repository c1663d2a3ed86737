// A subnet as routing sees it. Everything is in GUID order, so discovery order leaves no trace.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "routing/fabric/ids.hpp"
#include "routing/fabric/link_rate.hpp"

namespace lanewise {

enum class NodeKind : std::uint8_t { host, router, switch_node };

// What a port can be programmed with.
struct PortLanes {
  std::uint8_t vls = 8;           // operational data VLs
  std::uint8_t high_entries = 8;  // sizes of the two VL arbitration tables
  std::uint8_t low_entries = 8;
};

struct Address {
  Guid guid{};
  Lid lid = kNoLid;
  std::uint8_t lmc = 0;

  [[nodiscard]] unsigned lid_count() const { return lid == kNoLid ? 0 : 1U << lmc; }
  [[nodiscard]] Lid lid_at(unsigned offset) const { return static_cast<Lid>(raw(lid) + offset); }
};

struct Node {
  NodeKind kind = NodeKind::host;
  Guid guid{};
  std::string name;
  PortIndex first_port = 0;  // port 0, which only a switch really has
  PortNumber port_count = 0;
};

// Also stands for the direction of its cable in which it sends.
struct Port {
  std::uint32_t node = kNone;
  PortIndex peer = kNone;
  SwitchIndex peer_switch = kNone;
  PortNumber number = 0;
  LinkRate rate;
  PortLanes lanes;
  Address address;  // of an end port: a host's or router's port, or a switch's port 0
};

class Fabric {
 public:
  // Switches come first, so a SwitchIndex is also a node's index.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Node> switches() const { return nodes().first(switch_count_); }
  [[nodiscard]] SwitchIndex switch_count() const { return switch_count_; }

  [[nodiscard]] std::span<const Port> ports() const { return ports_; }
  [[nodiscard]] const Port& port(PortIndex index) const { return ports_[index]; }
  [[nodiscard]] PortIndex port_index(std::uint32_t node, PortNumber number) const {
    return nodes_[node].first_port + number;
  }

  // Whether the port is on a cable between two different switches.
  [[nodiscard]] bool is_trunk(PortIndex index) const {
    const Port& p = ports_[index];
    return p.node < switch_count_ && p.peer_switch != kNone && p.peer_switch != p.node;
  }

  // The host and router ports with a LID that are cabled to a switch, in the order of its ports.
  [[nodiscard]] std::span<const PortIndex> hosts_on(SwitchIndex sw) const { return hosts_on_[sw]; }
  [[nodiscard]] unsigned host_lids_on(SwitchIndex sw) const;

  // The switch port that delivers to an end port; kNone if it is on no switch.
  [[nodiscard]] PortIndex delivering_port(PortIndex end) const;

  // These give kNone for what is not in the fabric.
  [[nodiscard]] PortIndex port_with(Lid lid) const;
  [[nodiscard]] SwitchIndex switch_of(Lid lid) const;
  [[nodiscard]] PortIndex find_port(Guid node, PortNumber number) const;

  // One more than the highest LID.
  [[nodiscard]] std::size_t lid_limit() const { return port_by_lid_.size(); }

  // For messages: "name"[port].
  [[nodiscard]] std::string describe(PortIndex index) const;

 private:
  friend class FabricBuilder;

  std::vector<Node> nodes_;
  std::vector<Port> ports_;
  SwitchIndex switch_count_ = 0;
  std::vector<std::vector<PortIndex>> hosts_on_;
  std::vector<PortIndex> port_by_lid_;
};

}  // namespace lanewise
