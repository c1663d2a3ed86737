#include "routing/torus/orientation.hpp"

#include <functional>

namespace lanewise::torus {
namespace {

struct Ruler {
  Axis axis;
  std::vector<unsigned> position;  // by switch

  // Switches are in the order of their GUIDs.
  [[nodiscard]] std::size_t first_at(unsigned coordinate) const {
    return static_cast<std::size_t>(std::ranges::find(position, coordinate) - position.begin());
  }
  void start_at(unsigned origin) {
    for (unsigned& at : position) at = (at + axis.radix - origin) % axis.radix;
  }
  void reverse() {
    for (unsigned& at : position) at = axis.radix - 1 - at;
  }
};

Ruler line_from(Ruler ruler, unsigned open_after) {
  ruler.start_at((open_after + 1) % ruler.axis.radix);
  if (ruler.first_at(ruler.axis.radix - 1) < ruler.first_at(0)) ruler.reverse();
  return ruler;
}

Ruler ring_from(Ruler ruler) {
  ruler.axis.wraps = true;
  const unsigned radix = ruler.axis.radix;
  const unsigned origin = ruler.position.front();
  if (ruler.first_at((origin + radix - 1) % radix) < ruler.first_at((origin + 1) % radix))
    ruler.reverse();
  ruler.start_at(ruler.position.front());
  return ruler;
}

// Round the square: 00, 10, 11, 01.
Ruler joined(Ruler one, const Ruler& other) {
  one.axis.radix = 4;
  for (SwitchIndex sw = 0; sw < one.position.size(); ++sw)
    one.position[sw] = 2 * other.position[sw] + (one.position[sw] ^ other.position[sw]);
  return ring_from(std::move(one));
}

}  // namespace

Placement oriented(const Neighbours& neighbours, Placement placement) {
  const Grid found(placement.axes);
  std::vector<Ruler> rulers;
  std::vector<Ruler> twos;
  for (unsigned axis = 0; axis < found.axis_count(); ++axis) {
    Ruler ruler{{found.radix(axis)}, {}};
    for (const Cell cell : placement.cell_of)
      ruler.position.push_back(found.coordinate(cell, axis));
    const unsigned open_after = placement.fit.open_after[axis];
    (found.radix(axis) == 2 ? twos : rulers)
        .push_back(open_after == kNone ? ring_from(ruler) : line_from(ruler, open_after));
  }
  // Where GUIDs were given out row by row, this restores the axes of whoever built the fabric.
  const auto pitch = [](const Ruler& ruler) { return ruler.first_at(1); };
  std::ranges::stable_sort(twos, std::greater<>(), pitch);
  for (; twos.size() > 1; twos.resize(twos.size() - 2))
    rulers.push_back(joined(twos.back(), twos[twos.size() - 2]));
  rulers.insert(rulers.end(), twos.begin(), twos.end());
  std::ranges::stable_sort(rulers, std::greater<>(), pitch);

  placement.axes.clear();
  std::ranges::fill(placement.cell_of, 0);
  Cell stride = 1;
  for (const Ruler& ruler : rulers) {
    placement.axes.push_back(ruler.axis);
    for (SwitchIndex sw = 0; sw < ruler.position.size(); ++sw)
      placement.cell_of[sw] += stride * ruler.position[sw];
    stride *= ruler.axis.radix;
  }
  placement.fit = measure_fit(neighbours, Grid(placement.axes), placement.cell_of);
  return placement;
}

}  // namespace lanewise::torus
