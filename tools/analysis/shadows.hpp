// Rules that can never match, because earlier ones, alone or together, take all their queries.
#pragma once

#include "qos/members.hpp"

namespace lanewise {

// With `members`, groups are the ports that they hold in one fabric. Without, they are compared as
// they are written, and what is found holds in any fabric.
Diagnostics shadowed_rules(const qos::Policy& policy, const qos::Members* members);

}  // namespace lanewise
