// The ways from one routing to the next that move no SL. `kept` is what Engine::keep has returned.
#pragma once

#include <optional>

#include "routing/engine.hpp"
#include "routing/repair/carry_over.hpp"

namespace lanewise {

// Gives `kept` a layer for every pair: the pinned one if there is one.
void settle_layers(const Fabric& fabric, const Pins& pins, Proposal& kept);

// The old tables, mended.
Proposal repaired(const Fabric& fabric, Proposal kept, Carried carried);

// The engine's fresh tables, mended where pairs are pinned to other layers than it chose. Nothing
// if those are many.
std::optional<Proposal> replanned(const Fabric& fabric, const RoutingSettings& settings,
                                  const Engine& engine, const Pins& pins, const Proposal& kept);

}  // namespace lanewise
