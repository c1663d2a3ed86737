// Settles the layout from what is remembered, the file and the cables, in that order of trust.
#pragma once

#include "routing/torus/conf.hpp"

namespace lanewise::torus {

struct Survey {
  std::optional<TorusLayout> layout;  // has a place for every switch; empty if there is no torus
  const char* source = "";            // where it came from, for the log
  Diagnostics warnings{};
};

Survey survey(const Fabric& fabric, const TorusConf& conf, std::optional<TorusLayout> remembered);

}  // namespace lanewise::torus
