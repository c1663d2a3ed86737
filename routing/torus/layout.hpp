// Where the switches of a torus stand. Every SL follows from this alone.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "routing/fabric/ids.hpp"

namespace lanewise {

struct Axis {
  unsigned radix = 1;
  bool wraps = false;
  bool operator==(const Axis&) const = default;
};

// Coordinates as one number: x + radix of x * (y + radix of y * ...). The dateline of an axis lies
// between its highest coordinate and 0.
using Cell = std::uint32_t;
inline constexpr Cell kMaxCells = 1U << 16U;

struct TorusLayout {
  struct Place {
    Guid guid{};
    Cell cell = 0;
    bool operator==(const Place&) const = default;
  };

  std::vector<Axis> axes;  // in routing order; a radix of 1 is an axis that is not used

  // By ascending GUID, with switches that have gone. A spur, which is cabled to the torus but is no
  // part of it, shares the cell of the nearest switch that is.
  std::vector<Place> places;

  unsigned sl_bits = 3;  // that are set aside for datelines; with 4, none is left for the level

  [[nodiscard]] std::optional<Cell> cell_of(Guid guid) const;
  [[nodiscard]] std::vector<unsigned> coordinates(Cell cell) const;

  // "6x6x6 torus", "8x8 mesh", or "8t x 4m torus" where only some axes wrap.
  [[nodiscard]] std::string shape() const;

  bool operator==(const TorusLayout&) const = default;
};

// x, y, z, and then d4, d5 and so on.
std::string axis_name(std::size_t axis);

}  // namespace lanewise
