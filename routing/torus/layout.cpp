#include "routing/torus/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lanewise {

std::optional<Cell> TorusLayout::cell_of(Guid guid) const {
  const auto place = std::ranges::lower_bound(places, guid, {}, &Place::guid);
  return place != places.end() && place->guid == guid ? std::optional(place->cell) : std::nullopt;
}

std::vector<unsigned> TorusLayout::coordinates(Cell cell) const {
  std::vector<unsigned> result;
  for (const Axis& axis : axes) {
    result.push_back(cell % axis.radix);
    cell /= axis.radix;
  }
  return result;
}

std::string TorusLayout::shape() const {
  const bool has_ring = std::ranges::any_of(axes, &Axis::wraps);
  const bool is_mixed = has_ring && std::ranges::any_of(axes, [](const Axis& axis) {
                          return axis.radix > 2 && !axis.wraps;
                        });
  std::vector<std::string> radices;
  for (const Axis& axis : axes) {
    if (axis.radix == 1) continue;
    radices.push_back(std::to_string(axis.radix));
    if (is_mixed) radices.back() += axis.wraps ? 't' : 'm';
  }
  if (radices.size() < 2)
    return fmt::format("{} of {}", has_ring ? "ring" : "line", radices.empty() ? "1" : radices[0]);
  return fmt::format("{} {}", fmt::join(radices, is_mixed ? " x " : "x"),
                     has_ring ? "torus" : "mesh");
}

std::string axis_name(std::size_t axis) {
  return axis < 3 ? std::string(1, static_cast<char>('x' + axis)) : fmt::format("d{}", axis + 1);
}

}  // namespace lanewise
