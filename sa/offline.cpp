#include "sa/offline.hpp"

#include <unordered_map>

namespace lanewise::sa {

Rate rate_of(LinkRate link) {
  // By LaneSpeed. PortInfo reports FDR10 as QDR.
  constexpr std::array<double, 9> kLaneGigabits{2.5, 5, 10, 10, 14, 25, 50, 100, 200};
  const double gigabits = kLaneGigabits[raw(link.speed)] * link.width;
  const auto* const found = std::ranges::find(kRates, gigabits, &RateName::gigabits);
  return found == kRates.end() ? kFastestRate : static_cast<Rate>(found - kRates.begin());
}

TableSource table_source(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                         const LaneTables& lanes, Mtu mtu) {
  return {[&forwarding](SwitchIndex sw, std::span<PortNumber> table) {
            for (std::size_t lid = 0; lid < table.size(); ++lid) table[lid] = forwarding[lid][sw];
          },
          [&fabric, mtu](PortIndex index) {
            const Port& port = fabric.port(index);
            return PortLimits{mtu, port.peer == kNone ? kFastestRate : rate_of(port.rate)};
          },
          [&fabric, &lanes](PortIndex in, PortIndex out) {
            return carried_sls(lanes.sl_to_vl(in, out), fabric.port(out).lanes.vls);
          }};
}

std::function<EndTraits(const qos::End&)> traits_by_partitions(const qos::Roster& roster,
                                                               std::uint64_t subnet_prefix) {
  std::unordered_map<Guid, std::vector<Pkey>> pkeys;
  for (const qos::Partition& partition : roster.partitions) {
    for (const Guid guid : partition.full)
      pkeys[guid].push_back(static_cast<Pkey>(raw(partition.pkey) | kFullMember));
    for (const Guid guid : partition.limited) pkeys[guid].push_back(partition.pkey);
  }
  return [pkeys = std::move(pkeys), subnet_prefix](const qos::End& end) {
    EndTraits traits{.prefix = subnet_prefix};
    if (const auto found = pkeys.find(end.address.guid); found != pkeys.end())
      traits.pkeys = found->second;
    return traits;
  };
}

}  // namespace lanewise::sa
