// Puts what an engine decided into the form that a snapshot has.
#pragma once

#include "routing/tables/installed.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

enum class SlsDifferBy : std::uint8_t { nothing, switch_pair, lid_pair };

// A class for SL 0 and each of `hints`, unless it equals an earlier one. Other hints join the class
// that they lead to, if there is one. None if there are too many LIDs to list.
std::vector<PathSls> classes_of(
    const Fabric& fabric, SlSet hints, SlsDifferBy grain,
    const std::function<Sl(Sl hint, Lid source, Lid destination)>& sl_of);

SlSet hints_of(const Routes& routes);

// Which multicast groups there will be is not known, so each class gets a group of everyone: every
// real tree is part of that one.
InstalledTables as_installed(const Fabric& fabric, const Routes& routes);

}  // namespace lanewise
