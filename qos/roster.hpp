// What a policy is bound to: a subnet's end ports, and its partitions.
#pragma once

#include "qos/path_units.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise::qos {

// A position in Roster::ends.
using EndIndex = std::uint32_t;

// A host's or router's port, or a switch's port 0, that has a LID.
struct End {
  PortIndex port = kNone;
  Address address;
  NodeKind kind = NodeKind::host;
  Guid node{};
  std::string name;  // the node's description, or its alias in the node-name map
  PortNumber number = 0;
  PortNumber node_ports = 0;
};

struct Partition {
  Pkey pkey{};  // without the membership bit
  std::string name;
  Sl sl{};
  std::vector<Guid> full{};  // port GUIDs
  std::vector<Guid> limited{};
};

struct Roster {
  std::vector<End> ends;  // by port GUID
  std::vector<Partition> partitions;
  Guid manager{};  // the subnet manager's port

  // kNone if there is none.
  [[nodiscard]] EndIndex find(Guid port) const;
};

Roster roster_of(const Fabric& fabric, std::vector<Partition> partitions, Guid manager);

}  // namespace lanewise::qos
