#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

// Tables over pairs of switches grow with the square of this.
inline constexpr unsigned kMaxSwitches = 8'192;

// Collects nodes and cables in any order. A port that a node lacks throws std::out_of_range.
class FabricBuilder {
 public:
  struct PortRef {
    std::uint32_t node;  // from add_node
    PortNumber number;
    bool operator==(const PortRef&) const = default;
  };

  FabricBuilder() = default;
  // Starts as a copy; nodes keep their indices.
  explicit FabricBuilder(const Fabric& fabric) : nodes_(fabric.nodes_), ports_(fabric.ports_) {}

  std::uint32_t add_node(NodeKind kind, Guid guid, std::string name, PortNumber port_count);
  void set_name(std::uint32_t node, std::string name) { nodes_.at(node).name = std::move(name); }
  void set_address(PortRef port, Address address) { ports_[index_of(port)].address = address; }
  // A VL is of use only if the arbitration table has room for it, so `vls` may be lowered.
  void set_lanes(PortRef port, PortLanes lanes);
  void set_vls_everywhere(std::uint8_t vls);

  // False, and no change, if either port already has a cable to somewhere else.
  bool connect(PortRef a, PortRef b, LinkRate rate = {});

  // Gives a free LID range to every switch and every cabled host port that has none.
  [[nodiscard]] Result<void> assign_missing_lids(std::uint8_t lmc = 0);

  [[nodiscard]] Result<Fabric> build() const;

 private:
  [[nodiscard]] PortIndex index_of(PortRef port) const;
  [[nodiscard]] std::vector<std::uint32_t> guid_order() const;
  [[nodiscard]] static Result<void> index_lids(Fabric& fabric);

  std::vector<Node> nodes_;
  std::vector<Port> ports_;
};

}  // namespace lanewise
