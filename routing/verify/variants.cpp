#include "routing/verify/variants.hpp"

#include <algorithm>

namespace lanewise {

Variants::Variants(const LaneTables& lanes) : of_inlet(lanes.profiles.size(), lanes.inlet_count) {
  for (std::size_t profile = 0; profile < lanes.profiles.size(); ++profile) {
    const std::vector<SlToVl>& maps = lanes.profiles[profile].by_inlet;
    std::vector<Inlet>& known = an_inlet.emplace_back();
    for (unsigned inlet = 0; inlet < lanes.inlet_count; ++inlet) {
      const auto same =
          std::ranges::find_if(known, [&](Inlet other) { return maps[other] == maps[inlet]; });
      of_inlet[profile][inlet] = static_cast<std::uint8_t>(same - known.begin());
      if (same == known.end()) known.push_back(static_cast<Inlet>(inlet));
    }
    most = std::max(most, static_cast<unsigned>(known.size()));
  }
}

}  // namespace lanewise
