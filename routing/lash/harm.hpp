// How much an up*/down* rule gets in the way of shortest paths between hosts.
#pragma once

#include "routing/lash/up_down.hpp"

namespace lanewise::lash {

// The rule, of those that rank_switches offers, that forbids the fewest.
UpDown least_harmful_rule(const SwitchGraph& graph);

// Whether no switch loses so many of its shortest paths that balance could suffer.
// `staged` exempts each path's first turn from the rule.
bool is_harmless(const SwitchGraph& graph, const UpDown& rule, bool staged);

}  // namespace lanewise::lash
