// Follows the forwarding tables from every switch to every LID.
#pragma once

#include <vector>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// Bit n: traffic in layer n, of every class.
using TrafficMask = std::uint32_t;
inline constexpr unsigned kUnaskedBit = 31;  // host to host, on SL 0 whatever the SA would say

// The traffic that comes in on one cable and leaves by one port.
struct TurnTraffic {
  TrafficMask fresh = 0;    // the cable was its first between switches
  TrafficMask relayed = 0;  // it had crossed others before
  bool operator==(const TurnTraffic&) const = default;
};

struct Trace {
  Diagnostics findings;  // if there are any, the rest is incomplete

  // By switch: its ports to other switches.
  std::vector<std::vector<PortIndex>> trunks;

  // By sending trunk port, where its turns start: one for each trunk of the switch that it
  // reaches, then one for what is delivered there.
  std::vector<std::size_t> first_turn;
  std::vector<TurnTraffic> turns;

  // By port: the pairs of host LIDs that it carries to another switch.
  std::vector<std::uint64_t> load;
};

// `part_of` tells by switch which of them are connected.
Trace trace_unicast(const Fabric& fabric, const Routes& routes,
                    std::span<const std::size_t> part_of, unsigned threads);

}  // namespace lanewise
