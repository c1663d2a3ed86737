// Carries SLs from one routing to the next.
#pragma once

#include "routing/tables/routed.hpp"

namespace lanewise {

std::vector<Guid> guids_of(const Fabric& fabric);  // of its switches

// By switch of `fabric`: its position in the ascending `guids`, or kNone.
std::vector<std::uint32_t> positions_in(std::span<const Guid> guids, const Fabric& fabric);

// The class that `hint` names, or else the default one.
const TrafficClass& class_of(std::span<const TrafficClass> classes, std::uint8_t hint_mask,
                             Sl hint) noexcept;

// Whether every index and SL in them is in range.
bool is_sound(const Pins& pins);

// Sets the layer of each pair of switches that is pinned.
void impose_layers(const Pins& pins, const Fabric& fabric, Matrix<Layer>& layer_of);

// The layers and classes of `routes`, and the layers in `earlier` of switches that are gone.
Pins pins_of(const Fabric& fabric, const Routes& routes, const Pins* earlier);

// Whether there are so many more hosts that the layers should be chosen again.
bool is_outgrown(const Pins& pins, const Fabric& fabric);

// Without the switches that never had a host, and so no connection.
Pins hosted_part(const Pins& pins);

}  // namespace lanewise
