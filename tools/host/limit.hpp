#pragma once

#include "tools/host/share.hpp"

namespace lanewise::host {

struct LimitRequest {
  std::string cgroup;
  std::optional<std::string> percent{};
  std::vector<std::string> settings{};
  std::vector<std::string> devices{};  // all, if empty
  bool enable_controller = false;
  bool dry_run = false;
};

struct LimitChange {
  std::string device;
  std::string resource;
  Count before;
  Count after;
  Count used;
  std::optional<Whole> whole;  // if it is a percentage
};

struct LimitReport {
  std::string cgroup;
  bool dry_run;
  std::vector<LimitChange> changes{};
  Diagnostics warnings{};
};

// Sets all the limits that are asked for, or none.
Result<LimitReport> set_limits(Machine& machine, const LimitRequest& request);

}  // namespace lanewise::host
