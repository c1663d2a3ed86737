// Dimension-order routing for tori and meshes. docs/torus.md explains the method.
#pragma once

#include "routing/engine.hpp"
#include "routing/torus/conf.hpp"

namespace lanewise {

// Called for every routing. Where there is no file, it gives an empty TorusConf.
using TorusConfSource = std::function<Result<TorusConf>()>;

Engine torus_engine(TorusConfSource read_conf = [] { return TorusConf{}; });

// The layout behind a routing of this engine, from its Pins::memory. Empty if it found no torus.
std::optional<TorusLayout> torus_layout(std::string_view memory);

}  // namespace lanewise
