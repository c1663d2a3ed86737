// Follows the forwarding tables from every switch to every LID.
#pragma once

#include <vector>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"
#include "routing/verify/variants.hpp"

namespace lanewise {

// Bit n: traffic in layer n, of every class.
using TrafficMask = std::uint32_t;
inline constexpr unsigned kUnaskedBit = kSlCount;  // host to host, on SL 0 whatever the SA says
inline constexpr unsigned kTrafficBits = kUnaskedBit + 1;

// The traffic that comes in on one cable and leaves by one port: a TrafficMask for each variant of
// the port that sent it down that cable. A *pass* traces as many variants as fit in one word.
using TurnTraffic = std::uint64_t;
inline constexpr unsigned kVariantsPerPass = 3;

inline TrafficMask traffic_in(TurnTraffic turn, unsigned variant) {
  return (turn >> (variant % kVariantsPerPass * kTrafficBits)) & ((1U << kTrafficBits) - 1);
}

struct Trace {
  Variants variants;
  Diagnostics findings{};  // if there are any, the rest is incomplete

  // By switch: its ports to other switches.
  std::vector<std::vector<PortIndex>> trunks{};

  // By sending trunk port, where its turns start: one for each trunk of the switch that it
  // reaches, then one for what is delivered there.
  std::vector<std::uint32_t> first_turn{};
  std::vector<std::vector<TurnTraffic>> turns{};  // [pass][turn]

  // By port: the pairs of host LIDs that it carries to another switch.
  std::vector<std::uint64_t> load{};

  [[nodiscard]] TrafficMask traffic(std::size_t turn, unsigned variant) const {
    return traffic_in(turns[variant / kVariantsPerPass][turn], variant);
  }
};

// `part_of` tells by switch which of them are connected.
Trace trace_unicast(const Fabric& fabric, const Routes& routes,
                    std::span<const std::size_t> part_of, unsigned threads);

}  // namespace lanewise
