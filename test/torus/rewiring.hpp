// Changes to a fabric, by the names of its switches. Ports and LIDs stay as they were.
#pragma once

#include <map>
#include <set>
#include <string>

#include "routing/fabric/fabric.hpp"

namespace lanewise::test {

struct Rewiring {
  using Pair = std::pair<std::string, std::string>;

  std::set<std::string> dead{};
  std::set<Pair> cut{};                 // all cables between the two
  std::vector<Pair> added{};            // a cable each; an unknown name is a new switch with a host
  std::map<std::string, Guid> guids{};  // of switches that were replaced
};

Fabric rewired(const Fabric& fabric, const Rewiring& changes);

// With the switches' GUIDs in no order.
Fabric shuffled(const Fabric& fabric, unsigned seed);

}  // namespace lanewise::test
