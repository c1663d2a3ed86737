// Where the switches stand in the picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/fabric/fabric.hpp"
#include "routing/torus/layout.hpp"

namespace lanewise::page {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }

struct Layout {
  enum class Kind : std::uint8_t { tree, grid, circle };
  static constexpr double kWidth = 1200;

  struct Place {
    Point at;
    double label_angle = 0;  // in degrees, clockwise from pointing right
  };
  struct Heading {
    Point at;
    std::string text;
  };

  Kind kind = Kind::circle;
  std::string caption;
  double height = 0;
  double spacing = 0;         // between neighbours
  std::vector<Place> places;  // by switch
  std::vector<Heading> headings;
  std::vector<std::vector<unsigned>> coordinates;  // of a grid: by switch, on the axes in use
  std::vector<unsigned> radices;

  // A cable that wraps round a grid or leaves its plane is drawn as a stub at each end.
  [[nodiscard]] std::optional<Point> stub(SwitchIndex from, SwitchIndex to) const;
};

// A tree by rank, a torus or mesh as a grid, and anything else on a circle.
Layout lay_out(const Fabric& fabric, const std::optional<TorusLayout>& torus);

// Whether it would be drawn by rank.
bool is_tree(const Fabric& fabric);

}  // namespace lanewise::page
