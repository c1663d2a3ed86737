// What ports are programmed with: SL-to-VL maps and VL arbitration.
#pragma once

#include <array>
#include <vector>

#include "routing/fabric/ids.hpp"

namespace lanewise {

using SlToVl = std::array<Vl, kSlCount>;

struct ArbitrationEntry {
  Vl vl{};
  std::uint8_t weight = 0;
  bool operator==(const ArbitrationEntry&) const = default;
};

struct Arbitration {
  std::vector<ArbitrationEntry> high;
  std::vector<ArbitrationEntry> low;
  bool operator==(const Arbitration&) const = default;
};

// A switch picks the VL by input port, output port and SL. Input ports that are treated alike form
// an *inlet*, and output ports that are programmed alike share a profile.
using Inlet = std::uint8_t;

struct PortProfile {
  std::vector<SlToVl> by_inlet;
  Arbitration arbitration;
  bool operator==(const PortProfile&) const = default;
};

struct LaneTables {
  unsigned inlet_count = 1;
  std::vector<PortProfile> profiles;
  std::vector<Inlet> inlet_of;            // by PortIndex
  std::vector<std::uint16_t> profile_of;  // by PortIndex

  [[nodiscard]] const PortProfile& profile(PortIndex out) const {
    return profiles[profile_of[out]];
  }
  // A host's port has one map only: pass it as both `in` and `out`.
  [[nodiscard]] const SlToVl& sl_to_vl(PortIndex in, PortIndex out) const {
    return profile(out).by_inlet[inlet_of[in]];
  }
  bool operator==(const LaneTables&) const = default;
};

}  // namespace lanewise
