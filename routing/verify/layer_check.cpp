#include "routing/verify/layer_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "routing/verify/finding.hpp"

namespace lanewise {

Result<void> check_layers(const Fabric& fabric, const Routes& routes,
                          std::span<const std::size_t> part_of) {
  std::size_t layers = kSlCount;
  for (const TrafficClass& traffic : routes.classes)
    layers = std::min(layers, traffic.sl_of_layer.size());
  // A few rows at a time, so that their columns stay in the cache.
  constexpr SwitchIndex kBand = 16;
  const SwitchIndex count = fabric.switch_count();
  for (SwitchIndex first = 0; first < count; first += kBand) {
    for (SwitchIndex sw = first; sw < count; ++sw) {
      const SwitchIndex last = std::min(sw + 1, first + kBand);
      const auto row = routes.layer_of[sw];
      for (SwitchIndex target = first; target < last; ++target) {
        if (row[target] < layers && row[target] == routes.layer_of[target][sw]) continue;
        if (part_of[sw] != part_of[target]) continue;
        return finding("VER004", fmt::format("{} and {} have no SL that is the same both ways",
                                             in_quotes(fabric.switches()[sw].name),
                                             in_quotes(fabric.switches()[target].name)));
      }
    }
  }
  return {};
}

}  // namespace lanewise
