// A port's VL depends on where a packet came from, but most inlets share a map. The different maps
// of one port are its *variants*, and the verifier keeps traffic apart by these alone.
#pragma once

#include <vector>

#include "routing/tables/lane_tables.hpp"
#include "routing/tables/matrix.hpp"

namespace lanewise {

struct Variants {
  explicit Variants(const LaneTables& lanes);

  Matrix<std::uint8_t> of_inlet;             // [profile][inlet]
  std::vector<std::vector<Inlet>> an_inlet;  // [profile][variant]
  unsigned most = 1;                         // of any profile
};

}  // namespace lanewise
