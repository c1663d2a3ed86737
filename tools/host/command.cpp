#include "tools/host/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "tools/host/output.hpp"
#include "tools/host/watch.hpp"

namespace lanewise::host {
namespace {

struct Arguments {
  LimitRequest limit;
  std::string usage_cgroup = "/";
  std::string pins_file = "/etc/lanewise/names.json";
  PinRequest pin;
  std::vector<std::string> unpin;
  bool watch = false;
  bool json = false;
};

using Shared = std::shared_ptr<Arguments>;

ExitCode refuse(const Diagnostics& problems) { return report(problems, exit_code(problems)); }

template <class Report>
ExitCode show(const Result<Report>& result, bool json) {
  if (!result) return refuse(result.error());
  for (const Diagnostic& warning : result->warnings)
    fmt::print(stderr, "lanewise: warning: {}\n", to_string(warning));
  fmt::print("{}", json ? as_json(*result) : as_text(*result));
  return ExitCode::fine;
}

ExitCode show_names(const Result<NamesReport>& result, bool json) {
  const ExitCode shown = show(result, json);
  return !result || result->problems.empty() ? shown : refuse(result->problems);
}

ExitCode run_names(const CLI::App& names, const Arguments& given) {
  ThisMachine machine;
  if (given.watch) return refuse({watch_names(machine, given.pins_file)});
  if (names.got_subcommand("pin"))
    return show_names(pin_names(machine, given.pins_file, given.pin), given.json);
  if (names.got_subcommand("unpin")) {
    const auto done = unpin_names(machine, given.pins_file, given.unpin);
    return done ? ExitCode::fine : refuse(done.error());
  }
  const auto pins = load_pins(given.pins_file);
  if (!pins) return refuse(pins.error());
  auto result =
      names.got_subcommand("apply") ? apply_names(machine, *pins) : list_names(machine, *pins);
  if (result && pins->empty() && names.got_subcommand("apply")) {
    result->warnings.push_back(
        {"HST205", "nothing is pinned", "run 'lanewise host names pin' first", given.pins_file});
  }
  const ExitCode shown = show_names(result, given.json);
  if (shown != ExitCode::fine) return shown;
  const bool drifted = std::ranges::contains(result->names, NameState::drifted, &Name::state);
  return drifted ? ExitCode::finding : ExitCode::fine;
}

// An empty value, as an unset shell variable gives, must not pass for an option left out.
CLI::Option* add_optional(CLI::App& command, const std::string& name,
                          std::optional<std::string>& value, const std::string& help) {
  return command.add_option_function<std::string>(
      name, [&value](const std::string& text) { value = text; }, help);
}

CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                            std::vector<std::string>& values, const std::string& help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

void add_limit(CLI::App& host, const Shared& given, ExitCode& outcome) {
  CLI::App& limit = *host.add_subcommand("limit", "Cap a cgroup's share of each adapter");
  LimitRequest& request = given->limit;
  limit.add_option("CGROUP", request.cgroup, "Its name, its folder, or self")->required();
  add_optional(limit, "--percent", request.percent,
               "Of the device's objects, or of a parent's limit; max lifts it")
      ->type_name("P");
  add_repeatable(limit, "--set", request.settings,
                 "An absolute limit, such as hca_handle=4; max alone lifts all others")
      ->type_name("RESOURCE=COUNT");
  add_repeatable(limit, "--device", request.devices, "Only this device")->type_name("NAME");
  limit.add_flag("--enable-controller", request.enable_controller,
                 "Enable the rdma controller in the cgroups above it");
  limit.add_flag("--dry-run", request.dry_run, "Show the limits, and write nothing");
  limit.add_flag("--json", given->json, "Print JSON");
  limit.callback([given, &outcome] {
    ThisMachine machine;
    outcome = show(set_limits(machine, given->limit), given->json);
  });
}

void add_usage(CLI::App& host, const Shared& given, ExitCode& outcome) {
  CLI::App& usage = *host.add_subcommand("usage", "Show use against limit, by cgroup and device");
  usage.add_option("CGROUP", given->usage_cgroup, "Only this one and those below it");
  usage.add_flag("--json", given->json, "Print JSON");
  usage.callback([given, &outcome] {
    outcome = show(read_usage(ThisMachine(), given->usage_cgroup), given->json);
  });
}

void add_names(CLI::App& host, const Shared& given, ExitCode& outcome) {
  CLI::App* names = host.add_subcommand("names", "List node descriptions, pin and restore them");
  names->require_subcommand(0, 1);
  CLI::App* pin = names->add_subcommand("pin", "Record today's descriptions by node GUID");
  add_repeatable(*pin, "--device", given->pin.devices, "Only this device")->type_name("NAME");
  add_optional(*pin, "--description", given->pin.description, "Pin this; %h is the host name");
  pin->add_flag("--replace", given->pin.replace, "Accept a description that has drifted");
  CLI::App* apply = names->add_subcommand("apply", "Restore the pinned descriptions");
  CLI::App* unpin = names->add_subcommand("unpin", "Forget pins");
  unpin->add_option("DEVICE", given->unpin, "A device's name or GUID")->required();
  for (CLI::App* command : {names, pin, apply, unpin}) {
    command->add_option("--file", given->pins_file, "Where the pins are kept")
        ->capture_default_str();
    if (command != unpin) command->add_flag("--json", given->json, "Print JSON");
  }
  apply->add_flag("--watch", given->watch, "Stay, and restore them whenever they change")
      ->excludes("--json");
  names->callback([names, given, &outcome] { outcome = run_names(*names, *given); });
}

}  // namespace

void add_command(CLI::App& app, ExitCode& outcome) {
  CLI::App& host = *app.add_subcommand("host", "Share this host's adapters, and hold their names");
  host.require_subcommand(1);
  host.footer(
      "Examples:\n  lanewise host limit /system.slice/job.service --percent 10\n"
      "  lanewise host names pin");
  const auto given = std::make_shared<Arguments>();
  add_limit(host, given, outcome);
  add_usage(host, given, outcome);
  add_names(host, given, outcome);
}

}  // namespace lanewise::host
