// The SLs that a fresh routing has changed. A move is one class on one pair of switches.
#pragma once

#include "routing/tables/routed.hpp"

namespace lanewise {

std::uint64_t count_moves(const Pins& before, const Routed& after);

// One line for each, under a heading.
std::string list_moves(const Pins& before, const Routed& after);

}  // namespace lanewise
