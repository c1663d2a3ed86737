#pragma once

#include "qos/findings.hpp"
#include "qos/policy.hpp"
#include "qos/roster.hpp"

namespace lanewise::qos {

// By group: its end ports, in ascending order.
using Members = std::vector<std::vector<EndIndex>>;

Members members_of(const Policy& policy, const Roster& roster, Findings& warnings);

}  // namespace lanewise::qos
