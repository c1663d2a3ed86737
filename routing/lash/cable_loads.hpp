// What the host trees so far have put on each cable.
#pragma once

#include <vector>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

// Host pairs times the cable's slowness. The low byte holds the port's number, so the least of
// several prices also names its port.
using Price = std::int64_t;
inline constexpr Price kPortBits = 0xFF;

// By switch: the port towards one LID.
using PortTree = std::span<PortNumber>;

class CableLoads {
 public:
  struct Exit {
    Link link{};
    Price per_pair = 0;
  };

  explicit CableLoads(const SwitchGraph& graph);

  [[nodiscard]] const Exit& exit(PortIndex port) const { return exits_[port]; }

  // Zero for a port that leads to no other switch.
  [[nodiscard]] std::span<const Price> prices() const { return prices_; }
  void add(PortIndex port, std::int64_t pairs) { prices_[port] += pairs * exits_[port].per_pair; }

 private:
  std::vector<Exit> exits_;
  std::vector<Price> prices_;
};

// The rows of `forwarding` for the host LIDs on `target`, in the order in which they are routed.
void list_host_trees(const Fabric& fabric, SwitchIndex target, Matrix<PortNumber>& forwarding,
                     std::vector<PortTree>& trees);

}  // namespace lanewise::lash
