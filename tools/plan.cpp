#include <algorithm>

#include "routing/formats/unreadable.hpp"
#include "routing/torus/engine.hpp"
#include "tools/commands.hpp"
#include "tools/input/port_names.hpp"
#include "tools/json_output.hpp"

namespace lanewise {
namespace {

std::vector<PortIndex> faults_named(const Fabric& fabric, const std::vector<std::string>& names) {
  std::vector<PortIndex> faults;
  for (const std::string& name : names) {
    faults.push_back(or_refuse(port_named(fabric, name), "--fail"));
    const Port& port = fabric.port(faults.back());
    if (port.number != 0 && port.peer == kNone) {
      refuse_input({"CLI006", fabric.describe(faults.back()) + " has no cable",
                    "name a switch, or either end of a cable", "--fail"});
    }
  }
  return faults;
}

void print_routing(const Fabric& fabric, const SafeRouting& routing, const Figures& figures) {
  for (const std::string& note : routing.notes) fmt::print("{}\n", note);
  fmt::print("{}: safe: {}\n{}", routing.pins.engine, describe(fabric, routing),
             describe_balance(fabric, figures));
}

void print_effect(const Fabric& fabric, const FaultEffect& effect) {
  for (const PortIndex fault : effect.faults)
    fmt::print("\nwithout {}", describe_fault(fabric, fault));
  fmt::print(
      ":\nhosts lost {} ({} of them cut off), forwarding entries changed {}, SLs moved {}, repair "
      "{}\n",
      effect.hosts_lost, effect.hosts_cut_off, effect.routes_changed, effect.sls_moved,
      effect.is_safe ? name_of(effect.widening) : "FAILED");
}

void print_ranking(const Fabric& fabric, std::span<const FaultEffect> effects, std::size_t most) {
  const auto unsafe = std::ranges::count(effects, false, &FaultEffect::is_safe);
  const std::size_t shown = most == 0 ? effects.size() : std::min(most, effects.size());
  fmt::print("\n{} single faults, of which {} have no safe routing; the worst {}:\n",
             effects.size(), unsafe, shown);
  constexpr std::string_view kRow = "{:>7} {:>10} {:>9} {:>8} {:>8} {:>9}  {:<11}  {}\n";
  fmt::print(kRow, "cut off", "hosts lost", "max load", "stretch", "entries", "SLs moved", "repair",
             "fault");
  for (const FaultEffect& effect : effects.first(shown)) {
    fmt::print(kRow, effect.hosts_cut_off, effect.hosts_lost, effect.summary.max_load,
               fmt::format("{:.3f}", effect.summary.stretch), effect.routes_changed,
               effect.sls_moved, effect.is_safe ? name_of(effect.widening) : "FAILED",
               describe_fault(fabric, effect.faults.front()));
  }
}

// Turns `planned` into the routing after the faults.
Result<FaultEffect> fail_in(Planned& planned, std::span<const PortIndex> faults) {
  const Routed healthy{planned.fabric, planned.routing.routes, planned.routing.pins};
  std::optional<std::pair<Fabric, SafeRouting>> repaired;
  FaultEffect effect =
      try_faults({healthy, planned.settings_for, planned.engine}, faults, &repaired);
  if (!repaired) return std::unexpected(effect.problems);
  std::tie(planned.fabric, planned.routing) = std::move(*repaired);
  warn(effect.problems);
  return effect;
}

}  // namespace

ExitCode run_plan(const Request& request) {
  const bool is_silent = request.exports.takes_standard_output();
  const bool as_text = !request.json && !is_silent;
  const Loaded loaded = load(request.source, Depth::topology);
  EngineChoice choice = request.engine;
  // OpenSM's file engine programs no SLs, so its tables must do without layers.
  if (!request.exports.lfts.empty() && choice.vls == 0) choice.vls = 1;
  auto planned = plan_routing(loaded, choice);
  if (!planned) return report(planned.error(), ExitCode::finding);
  const auto figures_now = [&] {
    return figures_of(planned->fabric, planned->routing.routes.forwarding,
                      planned->routing.proof.load());
  };
  bool is_fine = planned->routing.setbacks.empty();
  const std::vector<PortIndex> faults = faults_named(planned->fabric, request.faults);
  PlanOutput output{*planned, figures_now()};
  if (as_text) print_routing(planned->fabric, planned->routing, output.figures);

  if (!faults.empty()) {
    output.healthy.emplace(planned->fabric, summarise(planned->fabric, planned->routing));
    auto effect = fail_in(*planned, faults);
    if (!effect) return report(effect.error(), ExitCode::finding);
    is_fine = is_fine && effect->problems.empty();
    output.what_if = std::move(*effect);
    output.figures = figures_now();
    if (as_text) {
      print_effect(output.healthy->first, output.what_if);
      print_routing(planned->fabric, planned->routing, output.figures);
    }
  }
  if (request.fail_each) {
    const Routed routed{planned->fabric, planned->routing.routes, planned->routing.pins};
    output.ranking =
        try_each_fault({routed, planned->settings_for, planned->engine}, thread_count());
    for (const FaultEffect& effect : *output.ranking) is_fine = is_fine && effect.problems.empty();
    if (as_text) print_ranking(planned->fabric, *output.ranking, request.most_listed);
  }
  if (request.json && !is_silent) print_json(output);
  if (request.exports.any()) {
    const auto written = write_exports(request.exports, planned->snapshot(loaded),
                                       torus_layout(planned->routing.pins.memory));
    if (!written) return report(written.error(), ExitCode::finding);
  }
  return is_fine ? ExitCode::fine : ExitCode::finding;
}

}  // namespace lanewise
