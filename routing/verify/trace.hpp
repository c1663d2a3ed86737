// Follows the forwarding tables from every switch to every LID.
#pragma once

#include <vector>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"
#include "routing/verify/listed_traffic.hpp"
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

// Packets that meet a dead end or a circle.
struct Losses {
  std::uint64_t host_pairs = 0;  // of LIDs
  Diagnostics witness{};         // of one between hosts if there is one; empty if nothing is lost
};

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

  [[nodiscard]] TrafficMask traffic(std::size_t turn, unsigned variant) const {
    return traffic_in(turns[variant / kVariantsPerPass][turn], variant);
  }
  // Over all turns of a trunk port.
  [[nodiscard]] TrafficMask sent_by(const Fabric& fabric, PortIndex port, unsigned variant) const {
    TrafficMask sent = 0;
    for (std::size_t i = 0; i <= trunks[fabric.port(port).peer_switch].size(); ++i)
      sent |= traffic(first_turn[port] + i, variant);
    return sent;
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
