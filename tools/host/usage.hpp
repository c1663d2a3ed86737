#pragma once

#include "tools/host/cgroup.hpp"

namespace lanewise::host {

struct UsageRow {
  std::string cgroup;
  std::string device;
  std::string resource;
  Count used;  // by the cgroup and all below it
  Count limit;
  Count effective_limit;  // the tightest of its own and those above it
};

struct UsageReport {
  std::vector<UsageRow> rows;
  Diagnostics warnings;
};

// The cgroup itself, and below it each device that a cgroup uses or limits.
Result<UsageReport> read_usage(const Machine& machine, const std::string& cgroup);

}  // namespace lanewise::host
