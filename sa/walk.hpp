#pragma once

#include "qos/path_units.hpp"

namespace lanewise::sa {

// What a packet meets on its way through the tables.
struct Walk {
  enum class End : std::uint16_t { arrived, dead_end, loop };

  End end = End::dead_end;
  Mtu mtu{};
  Rate rate{};
  std::uint16_t switches = 0;
  std::uint16_t valid_sl_mask = 0;

  [[nodiscard]] bool carries(Sl sl) const { return ((valid_sl_mask >> raw(sl)) & 1U) != 0; }
  bool operator==(const Walk&) const = default;
};

}  // namespace lanewise::sa
