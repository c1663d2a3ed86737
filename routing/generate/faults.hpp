// Random damage that leaves the remaining switches connected.
#pragma once

#include "routing/generate/shapes.hpp"

namespace lanewise {

// Both return false if the shape cannot spare that many.
bool remove_switches(Shape& shape, unsigned count, Random& random);
bool remove_cables(Shape& shape, unsigned count, Random& random);

}  // namespace lanewise
