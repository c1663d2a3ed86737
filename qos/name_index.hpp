#pragma once

#include "qos/findings.hpp"
#include "qos/policy.hpp"
#include "qos/roster.hpp"

namespace lanewise::qos {

// Finds the ports that a port-name stands for. It keeps references to both arguments.
class NameIndex {
 public:
  NameIndex(const Roster& roster, Findings& warnings);

  // Warns if there are none, and once for each description that several nodes share.
  std::vector<EndIndex> find(const PortName& name);

 private:
  struct Description {
    std::string_view text;
    std::vector<EndIndex> ends;
    bool needs_warning = false;
  };

  std::vector<Description*> matching(std::string_view pattern);
  void warn_of_duplicate(const PortName& name, Description& description);
  void warn_of_miss(const PortName& name, bool has_node);

  const Roster& roster_;
  Findings& warnings_;
  std::vector<Description> descriptions_;  // sorted
};

}  // namespace lanewise::qos
