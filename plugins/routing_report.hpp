#pragma once

#include <memory>

#include "routing/summary.hpp"

namespace lanewise {

// What there is to say of a routing that has been installed.
struct RoutingReport {
  std::shared_ptr<const Routed> routed;  // its pins name the engine
  Summary summary;
  std::vector<std::uint64_t> load;  // as Proof::load
  bool sl0_is_safe = false;
  Method method = Method::fresh;
  double seconds = 0;           // for capture, routing, verification and installation
  std::uint64_t sls_moved = 0;  // pairs of switches, counted once for each class
};

}  // namespace lanewise
