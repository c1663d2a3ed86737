#include "tools/host/usage.hpp"

#include <algorithm>

#include "tools/host/files.hpp"

namespace lanewise::host {
namespace {

// Returns the limits that hold in the cgroup.
Result<ByDevice> add_rows(const Cgroup& cgroup, const ByDevice& inherited, bool even_if_idle,
                          std::vector<UsageRow>& rows) {
  const auto limits = cgroup.limits();
  if (!limits) return std::unexpected(limits.error());
  const auto use = cgroup.use();
  if (!use) return std::unexpected(use.error());
  ByDevice effective = tightest(inherited, *limits);
  for (const auto& [device, resources] : *limits) {
    std::vector<UsageRow> found;
    for (const auto& [resource, limit] : resources) {
      found.push_back({cgroup.name, device, resource, look_up(*use, device, resource, 0), limit,
                       effective[device][resource]});
    }
    const auto matters = [](const UsageRow& row) {
      return row.used > 0 || row.limit != kUnlimited;
    };
    if (even_if_idle || std::ranges::any_of(found, matters))
      rows.insert(rows.end(), found.begin(), found.end());
  }
  return effective;
}

Result<std::vector<Cgroup>> controlled_children(const Cgroup& cgroup) {
  std::vector<Cgroup> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(cgroup.folder(), error), end;
       !error && entry != end; entry.increment(error)) {
    const Cgroup child{cgroup.mount, cgroup.name / entry->path().filename()};
    std::error_code gone;
    if (entry->is_directory(gone) && child.has_controller()) children.push_back(child);
  }
  if (error) return fail(cannot("read", cgroup.folder(), error));
  std::ranges::sort(children, {}, &Cgroup::name);
  return children;
}

Result<void> add_children(const Cgroup& cgroup, const ByDevice& effective, UsageReport& report) {
  return controlled_children(cgroup).transform([&](const std::vector<Cgroup>& children) {
    for (const Cgroup& child : children) {
      const auto added =
          add_rows(child, effective, false, report.rows).and_then([&](const ByDevice& limits) {
            return add_children(child, limits, report);
          });
      // Jobs end during the walk, and that is no fault.
      if (!added && child.has_controller()) report.warnings.push_back(added.error().front());
    }
  });
}

}  // namespace

Result<UsageReport> read_usage(const Machine& machine, const std::string& cgroup) {
  const auto top =
      machine.device_names().and_then([&](const auto&) { return find_cgroup(machine, cgroup); });
  if (!top) return std::unexpected(top.error());
  if (!top->has_controller()) {
    const auto children = controlled_children(*top);
    if (children && children->empty()) return fail(controller_is_off(*top));
  }
  UsageReport report;
  return top->inherited_limits()
      .and_then([&](const ByDevice& inherited) {
        return top->has_controller() ? add_rows(*top, inherited, true, report.rows) : inherited;
      })
      .and_then([&](const ByDevice& effective) { return add_children(*top, effective, report); })
      .transform([&] { return report; });
}

}  // namespace lanewise::host
