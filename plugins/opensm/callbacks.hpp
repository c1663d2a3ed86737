#pragma once

#include "plugins/engine_adapter.hpp"

namespace lanewise::opensm {

// Offers the engine to `routing_engine`. `adapter` must outlive all routing.
bool register_engine(EngineAdapter& adapter);

}  // namespace lanewise::opensm
