// What the lines of qos-ulps are short for.
#pragma once

#include "qos/outline.hpp"
#include "qos/policy.hpp"

namespace lanewise::qos {

// Appends their rules, levels and groups to `policy`. Gives the level of the last `default` line.
std::optional<LevelIndex> add_ulp_rules(std::span<const UlpLine> lines, Policy& policy,
                                        Findings& errors);

}  // namespace lanewise::qos
