// The rdma controller's hierarchy, in cgroup v2 or v1, and its files.
#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include "tools/host/machine.hpp"

namespace lanewise::host {

// The kernel prints this value as "max".
inline constexpr Count kUnlimited = std::numeric_limits<Count>::max();

std::optional<Count> parse_count(std::string_view text);
std::string count_text(Count count);

using ByResource = std::map<std::string, Count>;
using ByDevice = std::map<std::string, ByResource>;

// What a device or a resource that is not listed stands at is the caller's to say.
Count look_up(const ByDevice& table, const std::string& device, const std::string& resource,
              Count otherwise);
ByDevice tightest(ByDevice limits, const ByDevice& others);

struct Cgroup {
  Path mount;
  Path name;  // as in /proc/PID/cgroup; "/" is the root

  [[nodiscard]] Path folder() const { return is_root() ? mount : mount / name.relative_path(); }
  [[nodiscard]] bool is_root() const { return name == "/"; }
  [[nodiscard]] Cgroup parent() const { return {mount, name.parent_path()}; }
  [[nodiscard]] Path limits_file() const { return folder() / "rdma.max"; }
  [[nodiscard]] bool has_controller() const;

  [[nodiscard]] Result<ByDevice> limits() const;
  [[nodiscard]] Result<ByDevice> use() const;
  // The tightest limits of all the cgroups above it.
  [[nodiscard]] Result<ByDevice> inherited_limits() const;
};

// By its name, by its folder, or "self".
Result<Cgroup> find_cgroup(const Machine& machine, const std::string& wanted);

// In each cgroup above it, from the root down.
Result<void> enable_controller(Machine& machine, const Cgroup& cgroup);

Diagnostic controller_is_off(const Cgroup& cgroup);

}  // namespace lanewise::host
