#pragma once

#include <unordered_map>

#include "qos/bound_policy.hpp"

namespace lanewise::qos {

// Remembers what each node was called, while it is down too.
class NameHistory {
 public:
  // Takes note of the names in `roster`, to which `policy` is bound if there is one. Gives a
  // warning for each node whose new name brings it under other levels than its old one would.
  Diagnostics update(const Roster& roster, const BoundPolicy* policy);

 private:
  std::unordered_map<Guid, std::string> name_of_node_;
};

}  // namespace lanewise::qos
