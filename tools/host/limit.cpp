#include "tools/host/limit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tools/host/files.hpp"

namespace lanewise::host {
namespace {

struct Standing {
  ByDevice limits;
  ByDevice inherited;
  ByDevice use;
};

template <class Value>
std::vector<std::string> keys(const std::map<std::string, Value>& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

Result<Cgroup> find_limitable_cgroup(Machine& machine, const LimitRequest& request) {
  auto cgroup = find_cgroup(machine, request.cgroup);
  if (!cgroup || cgroup->has_controller()) return cgroup;
  if (cgroup->is_root())
    return fail({"HST002", "the root cgroup takes no limits", "name a cgroup below it"});
  if (!request.enable_controller) return fail(controller_is_off(*cgroup));
  if (request.dry_run) {
    return fail({"HST102", "the rdma controller is not enabled here, and a dry run enables nothing",
                 "run once with --enable-controller --set max, which limits nothing",
                 cgroup->folder()});
  }
  return enable_controller(machine, *cgroup).transform([&] { return *cgroup; });
}

Result<Standing> read_standing(const Cgroup& cgroup, const std::vector<std::string>& devices) {
  const auto limits = cgroup.limits();
  const auto inherited = cgroup.inherited_limits();
  const auto use = cgroup.use();
  for (const auto* table : {&limits, &inherited, &use})
    if (!*table) return std::unexpected(table->error());
  for (const std::string& device : devices)
    if (!limits->contains(device)) return fail(no_such_device(device, keys(*limits)));
  Standing standing{*limits, *inherited, *use};
  if (!devices.empty()) {
    std::erase_if(standing.limits,
                  [&](const auto& row) { return !std::ranges::contains(devices, row.first); });
  }
  return standing;
}

Result<void> check_resources(const Wishes& wishes, const ByResource& known) {
  for (const auto& [resource, count] : wishes.absolute) {
    if (known.contains(resource)) continue;
    return fail({"HST004", "the kernel has no resource " + in_quotes(resource),
                 fmt::format("choose from {}", fmt::join(keys(known), ", "))});
  }
  return {};
}

Result<void> take_share(const Machine& machine, Share share, Count inherited, LimitChange& change) {
  const auto maxima = machine.query_maxima(change.device);
  if (!maxima) return std::unexpected(maxima.error());
  change.whole = whole_of_objects(*maxima, inherited);
  if (!change.whole) {
    return fail({"HST105", "the device reports no maxima",
                 "give it an absolute limit, with --device and --set", change.device});
  }
  change.after = share.of(change.whole->count);
  if (change.after > 0) return {};
  return fail({"HST106",
               fmt::format("that share of {} ({}) is less than one object", change.whole->count,
                           change.whole->source),
               "raise it, or bar the device with --set hca_object=0", change.device});
}

void warn_of_surprises(const LimitChange& change, Count inherited, Diagnostics& warnings) {
  if (change.after < change.used) {
    warnings.push_back(
        {"HST202",
         fmt::format("{}={} is below the {} in use", change.resource, change.after, change.used),
         "nothing is taken back, and allocations fail until use falls below it", change.device});
  }
  if (change.after != kUnlimited && change.after > inherited) {
    warnings.push_back({"HST203",
                        fmt::format("{}={} is above the {} that a parent allows", change.resource,
                                    change.after, inherited),
                        "the lower limit holds until that one is raised", change.device});
  }
}

Result<void> plan(const Machine& machine, const Wishes& wishes, const Standing& standing,
                  LimitReport& report) {
  std::set<std::string> left_alone;
  for (const auto& [device, limits] : standing.limits) {
    if (auto known = check_resources(wishes, limits); !known) return known;
    for (const auto& [resource, before] : limits) {
      const Count inherited = look_up(standing.inherited, device, resource, kUnlimited);
      const Count used = look_up(standing.use, device, resource, 0);
      LimitChange change{device, resource, before, kUnlimited, used, std::nullopt};
      if (wishes.absolute.contains(resource)) {
        change.after = wishes.absolute.at(resource);
      } else if (wishes.share && resource == kObjects) {
        if (auto taken = take_share(machine, *wishes.share, inherited, change); !taken)
          return taken;
      } else if (!wishes.lift_the_rest) {
        if (wishes.share) left_alone.insert(resource);
        continue;
      }
      warn_of_surprises(change, inherited, report.warnings);
      report.changes.push_back(change);
    }
  }
  for (const std::string& resource : left_alone) {
    report.warnings.push_back({"HST201",
                               resource + " is left alone: it has no total to take a share of",
                               fmt::format("to limit it, add --set {}=COUNT", resource)});
  }
  if (!report.changes.empty()) return {};
  return fail({"HST106", "rdma.max lists nothing that this could limit",
               "check the file, and use --set with the names in it"});
}

// Older kernels keep a removed cgroup's idle limits on the device's list, and follow them into
// freed memory when the device goes. Those that have rdma.peak free them with the cgroup.
void warn_of_kernel_fault(const Cgroup& cgroup, LimitReport& report) {
  const auto starts_limiting = [](const LimitChange& change) {
    return change.before == kUnlimited && change.after != kUnlimited;
  };
  std::error_code ignored;
  if (std::ranges::none_of(report.changes, starts_limiting) ||
      std::filesystem::exists(cgroup.folder() / "rdma.peak", ignored)) {
    return;
  }
  report.warnings.push_back(
      {"HST206", "this kernel may crash if a cgroup is removed with limits set, and later a device",
       "lift them with --set max before the cgroup is removed"});
}

// One line for each device: the kernel takes a line whole or not at all.
std::map<std::string, std::string> requests(const std::vector<LimitChange>& changes,
                                            Count LimitChange::* value) {
  std::map<std::string, std::string> lines;
  for (const LimitChange& change : changes) {
    lines.try_emplace(change.device, change.device).first->second +=
        fmt::format(" {}={}", change.resource, count_text(change.*value));
  }
  return lines;
}

Result<void> commit(Machine& machine, const Path& file, const std::vector<LimitChange>& changes) {
  const auto earlier = requests(changes, &LimitChange::before);
  std::vector<std::string> undo;
  for (const auto& [device, line] : requests(changes, &LimitChange::after)) {
    const std::error_code error = machine.write(file, line);
    if (!error) {
      undo.push_back(earlier.at(device));
      continue;
    }
    Diagnostics problems{cannot(fmt::format("write {} to", in_quotes(line)), file, error)};
    for (const std::string& old_line : undo) {
      if (const std::error_code again = machine.write(file, old_line)) {
        problems.push_back({"HST107", "cannot put an earlier limit back: " + again.message(),
                            fmt::format("write {} to this file", in_quotes(old_line)), file});
      }
    }
    return std::unexpected(problems);
  }
  return {};
}

}  // namespace

Result<LimitReport> set_limits(Machine& machine, const LimitRequest& request) {
  const auto wishes = parse_wishes(request.percent, request.settings);
  if (!wishes) return std::unexpected(wishes.error());
  const auto cgroup = machine.device_names().and_then(
      [&](const auto&) { return find_limitable_cgroup(machine, request); });
  if (!cgroup) return std::unexpected(cgroup.error());
  LimitReport report{cgroup->name, request.dry_run};
  return read_standing(*cgroup, request.devices)
      .and_then([&](const Standing& standing) { return plan(machine, *wishes, standing, report); })
      .and_then([&] {
        warn_of_kernel_fault(*cgroup, report);
        return request.dry_run ? Result<void>{}
                               : commit(machine, cgroup->limits_file(), report.changes);
      })
      .transform([&] { return report; });
}

}  // namespace lanewise::host
