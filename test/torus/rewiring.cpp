#include "test/torus/rewiring.hpp"

#include <random>

#include "routing/fabric/builder.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

class Rewirer {
 public:
  Rewirer(const Fabric& fabric, const Rewiring& changes) : fabric_(fabric), changes_(changes) {}

  Fabric build() {
    for (const Node& node : fabric_.nodes()) copy(node);
    for (const Port& port : fabric_.ports()) copy(port);
    for (const auto& [one, other] : changes_.added)
      builder_.connect(free_port(one), free_port(other));
    return must(builder_.assign_missing_lids().and_then([&] { return builder_.build(); }));
  }

 private:
  static constexpr PortNumber kSparePorts = 4;

  [[nodiscard]] const std::string& name(std::uint32_t node) const {
    return fabric_.nodes()[node].name;
  }

  void copy(const Node& node) {
    const bool is_switch = node.kind == NodeKind::switch_node;
    if (changes_.dead.contains(is_switch ? node.name
                                         : name(fabric_.port(node.first_port + 1).peer_switch)))
      return;
    const auto replaced = changes_.guids.find(node.name);
    last_port_[node.name] = {
        builder_.add_node(node.kind,
                          replaced == changes_.guids.end() ? node.guid : replaced->second,
                          node.name, node.port_count + (is_switch ? kSparePorts : 0)),
        node.port_count};
  }

  void copy(const Port& port) {
    const std::string& here = name(port.node);
    if (!last_port_.contains(here)) return;
    const FabricBuilder::PortRef ref{last_port_[here].node, port.number};
    builder_.set_address(ref, port.address);
    builder_.set_lanes(ref, port.lanes);
    if (port.peer == kNone) return;
    const Port& peer = fabric_.port(port.peer);
    const std::string& there = name(peer.node);
    if (last_port_.contains(there) && !changes_.cut.contains({here, there}) &&
        !changes_.cut.contains({there, here}))
      builder_.connect(ref, {last_port_[there].node, peer.number});
  }

  FabricBuilder::PortRef free_port(const std::string& sw) {
    if (!last_port_.contains(sw)) {
      const std::uint64_t guid = 0x7000'0000 + 4 * last_port_.size();
      last_port_[sw] = {builder_.add_node(NodeKind::switch_node, Guid{guid}, sw, kSparePorts), 1};
      builder_.connect(last_port_[sw],
                       {builder_.add_node(NodeKind::host, Guid{guid + 2}, "host of " + sw, 1), 1});
    }
    ++last_port_[sw].number;
    return last_port_[sw];
  }

  const Fabric& fabric_;
  const Rewiring& changes_;
  FabricBuilder builder_;
  std::map<std::string, FabricBuilder::PortRef> last_port_;
};

}  // namespace

Fabric rewired(const Fabric& fabric, const Rewiring& changes) {
  return Rewirer(fabric, changes).build();
}

Fabric shuffled(const Fabric& fabric, unsigned seed) {
  std::mt19937_64 random(seed);
  Rewiring changes;
  for (const Node& node : fabric.switches()) changes.guids[node.name] = Guid{random()};
  return rewired(fabric, changes);
}

}  // namespace lanewise::test
