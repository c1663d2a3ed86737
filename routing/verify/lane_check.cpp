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

}  // namespace

Result<void> LaneCheck::operator()(PortIndex out, Inlet inlet, SlSet sls) {
  Passed& passed = passed_[lanes_.profile_of[out]];
  const PortLanes port = fabric_.port(out).lanes;
  if (passed.by_inlet.empty() || passed.port.vls != port.vls ||
      passed.port.high_entries != port.high_entries ||
      passed.port.low_entries != port.low_entries) {
    passed = {port, std::vector<SlSet>(lanes_.inlet_count)};
  }
  sls &= ~passed.by_inlet[inlet];
  for (std::uint8_t sl = 0; sls.any(); sls.reset(sl++)) {
    if (!sls[sl]) continue;
    if (auto sent = check_lane(fabric_, lanes_, out, inlet, Sl{sl}); !sent) return sent;
    passed.by_inlet[inlet].set(sl);
  }
  return {};
}

}  // namespace lanewise
