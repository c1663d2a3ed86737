#pragma once

#include "qos/policy.hpp"
#include "qos/roster.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise::qos {

// `config` with the policy's classes and scopes. `roster` is that of `fabric`.
LaneConfig with_policy(LaneConfig config, const Policy& policy, const Fabric& fabric,
                       const Roster& roster);

}  // namespace lanewise::qos
