// Follows the forwarding tables from every switch to every LID.
#pragma once

#include <vector>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"
#include "routing/verify/listed_traffic.hpp"
#include "routing/verify/losses.hpp"
#include "routing/verify/variants.hpp"

namespace lanewise {

// Bit n: traffic in layer n, of every class; or, of listed traffic, on SL n.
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
  Losses losses{};
  Diagnostics end_lanes{};  // of listed traffic: an SL that an end port's cable drops or starves

  // By switch: its ports to other switches.
  std::vector<std::vector<PortIndex>> trunks{};

  // By sending trunk port, where its turns start: one for each trunk of the switch that it
  // reaches, then one for what is delivered there.
  std::vector<std::uint32_t> first_turn{};
  std::vector<std::vector<TurnTraffic>> turns{};  // [pass][turn]

  // By port: the pairs of host LIDs that it carries to another switch.
  std::vector<std::uint64_t> load{};

  // Those of a trunk port, from the pass that traced `variant`.
  [[nodiscard]] std::span<const TurnTraffic> turns_of(const Fabric& fabric, PortIndex port,
                                                      unsigned variant) const {
    return std::span(turns[variant / kVariantsPerPass])
        .subspan(first_turn[port], trunks[fabric.port(port).peer_switch].size() + 1);
  }
  // Over all of them.
  [[nodiscard]] TrafficMask sent_by(const Fabric& fabric, PortIndex port, unsigned variant) const {
    TurnTraffic sent = 0;
    for (const TurnTraffic turn : turns_of(fabric, port, variant)) sent |= turn;
    return traffic_in(sent, variant);
  }
};

// `part_of` tells by switch which of them are connected. This one stops at the first loss.
Result<Trace> trace_unicast(const Fabric& fabric, const Routes& routes,
                            std::span<const std::size_t> part_of, unsigned threads);

// This one follows every packet as far as it gets.
Trace trace_unicast(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                    const ListedTraffic& traffic, std::span<const std::size_t> part_of,
                    unsigned threads);

}  // namespace lanewise
