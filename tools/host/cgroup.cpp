#include "tools/host/cgroup.hpp"

#include <fmt/core.h>
#include <mntent.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <sstream>

#include "tools/host/files.hpp"

namespace lanewise::host {
namespace {

struct Hierarchy {
  Path mount;
  bool is_v1;
};

bool lists_rdma(const std::string& list, char separator) {
  std::istringstream items(list.substr(0, list.find('\n')));
  for (std::string item; std::getline(items, item, separator);)
    if (item == "rdma") return true;
  return false;
}

// A controller is bound to one hierarchy at most, so the first that has it is the one.
Result<Hierarchy> find_hierarchy(const Machine& machine) {
  const Path table = machine.file("/proc/self/mounts");
  const std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent(table.c_str(), "r"), endmntent);
  if (!mounts) return fail(cannot("read", table, last_error()));
  mntent entry{};
  std::array<char, 8192> line{};
  while (getmntent_r(mounts.get(), &entry, line.data(), line.size()) != nullptr) {
    const std::string_view type = entry.mnt_type;
    const Path mount = machine.file(entry.mnt_dir);
    if (type == "cgroup" && lists_rdma(entry.mnt_opts, ',')) return Hierarchy{mount, true};
    if (type == "cgroup2" && lists_rdma(read_text(mount / "cgroup.controllers").value_or(""), ' '))
      return Hierarchy{mount, false};
  }
  return fail({"HST102", "no mounted cgroup hierarchy has the rdma controller",
               "boot a kernel with CONFIG_CGROUP_RDMA and without cgroup_disable=rdma, mount "
               "cgroup2, and run this outside any container"});
}

// Each line is ID:CONTROLLERS:NAME, and v2's has no controllers.
Result<Path> own_cgroup(const Machine& machine, const Hierarchy& hierarchy) {
  const auto text = read_text(machine.file("/proc/self/cgroup"));
  if (!text) return std::unexpected(text.error());
  std::istringstream lines(*text);
  for (std::string id, controllers, name; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, name);) {
    if (hierarchy.is_v1 ? lists_rdma(controllers, ',') : controllers.empty()) return name;
  }
  return fail({"HST002", "this process is in no cgroup of the rdma hierarchy", "name the cgroup"});
}

// Each line is DEVICE RESOURCE=COUNT...
Result<ByDevice> read_table(const Path& file) {
  const auto text = read_text(file);
  if (!text) return std::unexpected(text.error());
  ByDevice table;
  std::istringstream lines(*text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string device;
    words >> device;
    for (std::string word; words >> word;) {
      const std::size_t equals = word.find('=');
      const auto count =
          equals == std::string::npos ? std::nullopt : parse_count(word.substr(equals + 1));
      if (!count) {
        return fail({"HST104", "cannot understand " + in_quotes(word),
                     "this kernel's format is unknown to Lanewise; please report it", file});
      }
      table[device][word.substr(0, equals)] = *count;
    }
  }
  return table;
}

}  // namespace

std::optional<Count> parse_count(std::string_view text) {
  if (text == "max") return kUnlimited;
  Count count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || end != text.end() || count < 0) return std::nullopt;
  return count;
}

std::string count_text(Count count) { return count == kUnlimited ? "max" : std::to_string(count); }

Count look_up(const ByDevice& table, const std::string& device, const std::string& resource,
              Count otherwise) {
  const auto row = table.find(device);
  return row != table.end() && row->second.contains(resource) ? row->second.at(resource)
                                                              : otherwise;
}

ByDevice tightest(ByDevice limits, const ByDevice& others) {
  for (const auto& [device, row] : others) {
    for (const auto& [resource, limit] : row) {
      const Count lower = std::min(limit, look_up(limits, device, resource, kUnlimited));
      limits[device][resource] = lower;
    }
  }
  return limits;
}

bool Cgroup::has_controller() const {
  // A file that may not be looked at counts, so that reading it gives the true cause.
  std::error_code error;
  return std::filesystem::exists(limits_file(), error) || error;
}

Result<ByDevice> Cgroup::limits() const { return read_table(limits_file()); }

Result<ByDevice> Cgroup::use() const { return read_table(folder() / "rdma.current"); }

Result<ByDevice> Cgroup::inherited_limits() const {
  ByDevice inherited;
  for (Cgroup above = *this; !above.is_root();) {
    above = above.parent();
    if (!above.has_controller()) continue;  // the root has limits only inside a container
    const auto limits = above.limits();
    if (!limits) return std::unexpected(limits.error());
    inherited = tightest(std::move(inherited), *limits);
  }
  return inherited;
}

Result<Cgroup> find_cgroup(const Machine& machine, const std::string& wanted) {
  const auto hierarchy = find_hierarchy(machine);
  if (!hierarchy) return std::unexpected(hierarchy.error());
  auto name = wanted == "self" ? own_cgroup(machine, *hierarchy) : Path(wanted);
  if (!name) return std::unexpected(name.error());
  if (const Path inside = machine.file(*name).lexically_relative(hierarchy->mount);
      name->is_absolute() && !inside.empty() && *inside.begin() != "..") {
    *name = inside;
  }
  const bool climbs = std::find(name->begin(), name->end(), "..") != name->end();
  Cgroup cgroup{hierarchy->mount, ("/" / name->relative_path() / "").lexically_normal()};
  cgroup.name = cgroup.name.parent_path();  // drops the closing slash
  std::error_code error;
  if (!wanted.empty() && !climbs && std::filesystem::is_directory(cgroup.folder(), error))
    return cgroup;
  if (is_refused(error)) return fail(cannot("read", cgroup.folder(), error));
  return fail({"HST002",
               fmt::format("no cgroup {} under {}", in_quotes(wanted), cgroup.mount.string()),
               "name it as /proc/PID/cgroup does, such as /system.slice/job.service"});
}

Result<void> enable_controller(Machine& machine, const Cgroup& cgroup) {
  if (cgroup.is_root() || cgroup.has_controller()) return {};
  if (auto above = enable_controller(machine, cgroup.parent()); !above) return above;
  const Path control = cgroup.parent().folder() / "cgroup.subtree_control";
  const std::error_code error = machine.write(control, "+rdma");
  if (error == std::errc::device_or_resource_busy) {
    return fail({"HST102", "a cgroup with processes of its own cannot pass the controller on",
                 "limit this cgroup itself, or move its processes into a child", control});
  }
  if (error) return fail(cannot("write", control, error));
  return {};
}

Diagnostic controller_is_off(const Cgroup& cgroup) {
  return {"HST102",
          cgroup.is_root() ? "the rdma controller is not enabled in any cgroup"
                           : "the rdma controller is not enabled here",
          "run 'lanewise host limit' with --enable-controller, or write +rdma to "
          "cgroup.subtree_control in each cgroup above the one to limit",
          cgroup.folder()};
}

}  // namespace lanewise::host
