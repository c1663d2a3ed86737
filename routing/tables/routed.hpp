// A routing together with what it was made for, and with what later ones must keep.
#pragma once

#include <string>
#include <vector>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// The SLs that open connections may hold. Switches that are gone stay listed, since the part of a
// fabric that is cut off keeps running.
struct Pins {
  std::string engine;
  std::string memory;          // the engine's own; its format must stay readable for ever
  std::vector<Guid> switches;  // ascending
  Matrix<Layer> layer_of;      // by position in `switches`
  std::vector<TrafficClass> classes;
  std::uint8_t hint_mask = kSlCount - 1;

  std::vector<std::uint8_t> hosted{};  // by position: whether a host has ever been on the switch
  std::size_t planned_hosts = 0;       // when the layers were last chosen
  unsigned max_layers = kMaxDataVls;   // as it was set
  bool is_last_resort = false;         // so the next sweep tries for better paths

  bool operator==(const Pins&) const = default;
};

struct Routed {
  Fabric fabric;
  Routes routes;
  Pins pins{};
};

}  // namespace lanewise
