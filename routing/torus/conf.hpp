// torus-2QoS.conf, the file that OpenSM's torus_config names.
#pragma once

#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/torus/layout.hpp"

namespace lanewise {

struct TorusConf {
  static constexpr unsigned kAxes = 3;

  // A switch and some of its neighbours, with the cells that the file gives them.
  struct Seed {
    std::string where;                       // "file:line"
    std::vector<TorusLayout::Place> places;  // the common switch comes first
  };

  std::string where;       // of the `torus` or `mesh` line
  std::vector<Axis> axes;  // three, or none if the file has no such line
  std::vector<Seed> seeds;
  std::vector<PortNumber> port_order;
  unsigned max_changes = 32;
};

// `name` is for messages.
Result<TorusConf> parse_torus_conf(std::string_view text, std::string_view name);

// A file with which stock torus-2QoS gives every path the same SL as `layout` does. It has two
// seeds where the fabric has room for them. Fails for more than three axes.
Result<std::string> write_torus_conf(const Fabric& fabric, const TorusLayout& layout);

}  // namespace lanewise
