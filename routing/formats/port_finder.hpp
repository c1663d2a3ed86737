#pragma once

#include <unordered_map>

#include "routing/fabric/fabric.hpp"
#include "routing/formats/scanner.hpp"

namespace lanewise {

// A switch's port 0, or a cabled port of another node.
inline bool is_end_port(const Fabric& fabric, const Port& port) {
  return port.node < fabric.switch_count() ? port.number == 0 : port.peer != kNone;
}

// Finds in a topology what the lines of a dump name, or throws Unreadable.
class PortFinder {
 public:
  // Keeps a reference to the fabric.
  explicit PortFinder(const Fabric& fabric);

  // The end port with this GUID, or else the first of the node with it; kNone if there is neither.
  [[nodiscard]] PortIndex find(Guid guid) const;

  [[nodiscard]] PortIndex read_end_port(Scanner& in) const;
  [[nodiscard]] SwitchIndex read_switch(Scanner& in) const;
  [[nodiscard]] PortIndex port_of(SwitchIndex sw, std::uint64_t number, const Scanner& in) const;

 private:
  const Fabric& fabric_;
  std::unordered_map<Guid, PortIndex> ports_;
};

// Takes the "Switch", "Channel Adapter" or "Router" that starts a port's part of an OpenSM dump.
bool take_node_type(Scanner& in);

inline constexpr const char* kDumpTogether =
    "the topology and the tables must be of the same fabric at the same time";

}  // namespace lanewise
