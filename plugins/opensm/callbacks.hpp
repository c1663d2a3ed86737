#pragma once

#include "plugins/lash_adapter.hpp"

namespace lanewise::opensm {

// Offers the engine to `routing_engine`. `adapter` must outlive all routing.
bool register_engine(LashAdapter& adapter);

}  // namespace lanewise::opensm
