#include "tools/host/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/host/files.hpp"
#include "tools/host/pattern.hpp"

namespace lanewise::host {
namespace {

// sysfs adds one newline. Any before it is part of the description, as after `echo`.
Result<std::string> read_attribute(const Path& file) {
  return read_text(file).transform([](std::string text) {
    if (text.ends_with('\n')) text.pop_back();
    return text;
  });
}

Result<Name> read_name(const Machine& machine, const std::string& device) {
  const auto guid = read_attribute(machine.device_folder() / device / "node_guid");
  if (!guid) return std::unexpected(guid.error());
  return read_attribute(description_file(machine, device)).transform([&](const std::string& text) {
    return Name{parse_guid(*guid).value_or(Guid{0}), device, text};
  });
}

// Virtual functions have GUID 0 until they are given one.
bool has_own_guid(const Name& name, const std::vector<Name>& all) {
  return name.guid != Guid{0} && std::ranges::count(all, name.guid, &Name::guid) == 1;
}

Diagnostic lacks_own_guid(const Name& name) {
  return {"HST110", fmt::format("node GUID {} does not tell it apart", guid_text(name.guid)),
          "give the device a GUID of its own", name.device};
}

Diagnostic about(const std::string& device, Diagnostic problem) {
  problem.where = device;
  return problem;
}

Result<std::string> choose_pattern(const Name& name, const PinRequest& request,
                                   const std::string& host_name) {
  if (name.state == NameState::drifted && !request.replace && !request.description) {
    return fail({"HST111",
                 fmt::format("it is pinned as {} and has drifted to {}", in_quotes(*name.pattern),
                             in_quotes(name.description)),
                 "restore it with 'lanewise host names apply', or add --replace", name.device});
  }
  if (name.state == NameState::held && !request.description) return *name.pattern;
  std::string pattern = request.description.value_or(to_pattern(name.description, host_name));
  const auto text = expand_pattern(pattern, host_name);
  if (!text) return fail(about(name.device, text.error().front()));
  return pattern;
}

Result<void> add_pins(const Machine& machine, const PinRequest& request, Pins& pins,
                      Diagnostics& skipped) {
  const auto today = list_names(machine, pins);
  if (!today) return std::unexpected(today.error());
  const auto host_name = machine.short_host_name();
  if (!host_name) return std::unexpected(host_name.error());
  const bool all = request.devices.empty();
  bool any = false;
  for (const Name& name : today->names) {
    if (name.state == NameState::absent) continue;
    if (!all && !std::ranges::contains(request.devices, name.device)) continue;
    if (!has_own_guid(name, today->names)) {
      if (!all) return fail(lacks_own_guid(name));
      skipped.push_back(lacks_own_guid(name));
    } else if (all && !request.description && !name.pattern && name.description.empty()) {
      skipped.push_back({"HST204", "it has no description to pin",
                         "give it one, with --device and --description", name.device});
    } else {
      const auto pattern = choose_pattern(name, request, *host_name);
      if (!pattern) return std::unexpected(pattern.error());
      pins[name.guid] = *pattern;
      any = true;
    }
  }
  if (any) return {};
  return std::unexpected(skipped.empty() ? today->problems : skipped);
}

}  // namespace

Path description_file(const Machine& machine, const std::string& device) {
  return machine.device_folder() / device / "node_desc";
}

Result<NamesReport> list_names(const Machine& machine, const Pins& pins) {
  const auto devices = machine.device_names();
  if (!devices) return std::unexpected(devices.error());
  const auto host_name = machine.short_host_name();
  if (!host_name) return std::unexpected(host_name.error());
  NamesReport report;
  for (const std::string& device : *devices) {
    const auto name = read_name(machine, device);
    std::error_code error;
    if (name) {
      report.names.push_back(*name);
    } else if (std::filesystem::exists(machine.device_folder() / device, error)) {
      report.problems.push_back(name.error().front());  // else it was renamed or removed just now
    }
  }
  for (const auto& pin : pins) {
    if (!std::ranges::contains(report.names, pin.first, &Name::guid))
      report.names.push_back({.guid = pin.first, .state = NameState::absent});
  }
  for (Name& name : report.names) {
    if (!pins.contains(name.guid)) continue;
    name.pattern = pins.at(name.guid);
    if (name.state == NameState::absent) continue;
    const auto wanted = expand_pattern(*name.pattern, *host_name);
    name.state = wanted == name.description ? NameState::held : NameState::drifted;
    if (!wanted) {
      report.problems.push_back(about(name.device, wanted.error().front()));
    } else if (!has_own_guid(name, report.names)) {
      report.problems.push_back(lacks_own_guid(name));
    } else {
      name.wanted = *wanted;
    }
  }
  return report;
}

Result<NamesReport> apply_names(Machine& machine, const Pins& pins) {
  auto report = list_names(machine, pins);
  if (!report) return report;
  for (Name& name : report->names) {
    if (name.state != NameState::drifted || !name.wanted) continue;
    const Path file = description_file(machine, name.device);
    const std::error_code error = machine.write(file, *name.wanted);
    if (!error) {
      name.description = *name.wanted;
      name.state = NameState::restored;
    } else if (error == std::errc::operation_not_supported) {
      report->problems.push_back({"HST108", "its driver does not let a description be set",
                                  "remove its pin with 'lanewise host names unpin'", name.device});
    } else {
      report->problems.push_back(cannot("write", file, error));
      if (is_refused(error)) break;  // every other device would say the same
    }
  }
  return report;
}

Result<NamesReport> pin_names(const Machine& machine, const Path& file, const PinRequest& request) {
  const auto devices = machine.device_names();
  if (!devices) return std::unexpected(devices.error());
  for (const std::string& device : request.devices)
    if (!std::ranges::contains(*devices, device)) return fail(no_such_device(device, *devices));
  if (request.description && (request.devices.empty() ? *devices : request.devices).size() > 1) {
    return fail({"HST003", "one description would name several devices",
                 "choose one device with --device"});
  }
  Pins saved;
  Diagnostics skipped;
  return edit_pins(
             file,
             [&](Pins& pins) {
               return add_pins(machine, request, pins, skipped).transform([&] { saved = pins; });
             })
      .and_then([&] { return list_names(machine, saved); })
      .transform([&](NamesReport report) {
        report.warnings = skipped;
        return report;
      });
}

Result<void> unpin_names(const Machine& machine, const Path& file,
                         const std::vector<std::string>& devices) {
  return edit_pins(file, [&](Pins& pins) -> Result<void> {
    for (const std::string& device : devices) {
      const auto name = read_name(machine, device);
      const auto guid = name ? name->guid : parse_guid(device);
      if (!guid || pins.erase(*guid) == 0) {
        return fail({"HST003", "no pin for " + in_quotes(device),
                     "give a device or a GUID that 'lanewise host names' shows as pinned"});
      }
    }
    return {};
  });
}

}  // namespace lanewise::host
