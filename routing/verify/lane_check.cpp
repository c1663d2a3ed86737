#include "routing/verify/lane_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "routing/verify/finding.hpp"

namespace lanewise {
namespace {

bool has_weight(std::span<const ArbitrationEntry> table, std::size_t entries, Vl vl) {
  return std::ranges::any_of(
      table.first(std::min(entries, table.size())),
      [&](const ArbitrationEntry& entry) { return entry.vl == vl && entry.weight > 0; });
}

}  // namespace

Result<void> check_lane(const Fabric& fabric, const LaneTables& lanes, PortIndex out, Inlet inlet,
                        Sl sl) {
  const PortProfile& profile = lanes.profile(out);
  const PortLanes port = fabric.port(out).lanes;
  const Vl vl = profile.by_inlet[inlet][raw(sl)];
  if (raw(vl) >= port.vls) {
    return finding("VER005", fmt::format("{} drops SL {}: VL{} is not one of its {} data VLs",
                                         fabric.describe(out), raw(sl), raw(vl), port.vls));
  }
  // A port with one data VL does not arbitrate.
  if (port.vls == 1 || has_weight(profile.arbitration.high, port.high_entries, vl) ||
      has_weight(profile.arbitration.low, port.low_entries, vl)) {
    return {};
  }
  return finding("VER006", fmt::format("{} starves SL {}: VL{} has no arbitration weight",
                                       fabric.describe(out), raw(sl), raw(vl)));
}

}  // namespace lanewise
