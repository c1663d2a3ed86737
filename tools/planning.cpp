#include "tools/planning.hpp"

#include <fmt/core.h>

#include <deque>
#include <thread>

#include "qos/lanes.hpp"
#include "routing/fabric/builder.hpp"
#include "routing/formats/unreadable.hpp"
#include "routing/torus/discovery.hpp"
#include "routing/torus/engine.hpp"
#include "sa/installed_routes.hpp"
#include "tools/analysis/sa_model.hpp"
#include "tools/outcome.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

// Directed routes reach 63 hops, so no subnet is wider than twice that.
void check_width(const Fabric& fabric) {
  constexpr unsigned kWidest = 2 * 63;
  std::vector<unsigned> hops(fabric.switch_count(), kNone);
  for (SwitchIndex start = 0; start < fabric.switch_count(); ++start) {
    if (hops[start] != kNone) continue;
    hops[start] = 0;
    for (std::deque<SwitchIndex> queue{start}; !queue.empty(); queue.pop_front()) {
      const Node& node = fabric.switches()[queue.front()];
      if (hops[queue.front()] > kWidest) {
        refuse_input({"CLI003",
                      fmt::format("{} is more than {} hops from {}", in_quotes(node.name), kWidest,
                                  in_quotes(fabric.switches()[start].name)),
                      "a subnet manager reaches 63 hops, so add cables or split the fabric"});
      }
      for (const Port& port : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
        if (port.peer_switch == kNone || hops[port.peer_switch] != kNone) continue;
        hops[port.peer_switch] = hops[queue.front()] + 1;
        queue.push_back(port.peer_switch);
      }
    }
  }
}

Engine engine_for(const Loaded& loaded, const std::string& chosen) {
  const std::string named = loaded.conf.text("routing_engine").value_or(loaded.snapshot.engine);
  // The first of OpenSM's list counts, and stock torus-2QoS stands for ours.
  const bool is_torus = chosen.empty()
                            ? named.substr(0, named.find_first_of(", ")).contains("torus")
                            : chosen == "torus";
  if (!is_torus) return lash_engine();
  TorusConf conf;
  if (const auto& file = loaded.torus_conf)
    conf = or_refuse(parse_torus_conf(file->text, file->name), file->name);
  return torus_engine([conf] { return conf; });
}

SettingsFor settings_from(const Loaded& loaded, unsigned max_layers) {
  const SaSetup& setup = loaded.snapshot.sa;
  const Options options = plugin_options(setup);
  RoutingSettings settings{loaded.conf.lanes(), max_layers != 0 ? max_layers : options.max_layers,
                           thread_count()};
  settings.lanes.named_sls = loaded.group_sls;
  for (const SaSetup::Partition& partition : setup.partitions)
    settings.lanes.named_sls.set(raw(partition.sl));
  return [settings, &setup, policy = policy_in(setup)](const Fabric& fabric) {
    RoutingSettings own = settings;
    if (policy)
      own.lanes = qos::with_policy(settings.lanes, *policy, fabric, roster_for(fabric, setup));
    return own;
  };
}

}  // namespace

unsigned configured_vls(const OpensmConf& conf) {
  const auto code =
      std::clamp<std::uint64_t>(conf.number("max_op_vls", UINT8_MAX).value_or(5), 1, 5);
  return std::min(kMaxDataVls, 1U << (code - 1));
}

Fabric as_configured(const Loaded& loaded, unsigned vls) {
  const Fabric& fabric = loaded.snapshot.fabric;
  const OpensmConf& conf = loaded.conf;
  const auto most_vls = static_cast<std::uint8_t>(configured_vls(conf));
  const auto lmc = conf.number("lmc", kMaxLmc);
  FabricBuilder builder(fabric);
  for (const Port& port : fabric.ports()) {
    PortLanes lanes = loaded.snapshot.knows_vls ? port.lanes : PortLanes{};
    lanes.vls = vls != 0 ? vls : std::min(lanes.vls, most_vls);
    lanes.low_entries = std::max(lanes.low_entries, lanes.vls);
    lanes.high_entries = std::max<std::uint8_t>(lanes.high_entries, vls);
    builder.set_lanes({port.node, port.number}, lanes);
    if (lmc && port.node >= fabric.switch_count() && port.address.lmc != *lmc)
      builder.set_address({port.node, port.number}, {port.address.guid});
  }
  const auto assigned = builder.assign_missing_lids(static_cast<std::uint8_t>(lmc.value_or(0)));
  return or_refuse(assigned.and_then([&] { return builder.build(); }), loaded.title);
}

Snapshot Planned::snapshot(const Loaded& loaded) const {
  const Snapshot& input = loaded.snapshot;
  Snapshot planned{fabric, true, engine.name, as_installed(fabric, routing.routes), {}, input.sa};
  for (std::size_t i = 0; !input.mtus.empty() && i < fabric.ports().size(); ++i) {
    const Port& port = fabric.port(i);
    planned.mtus.push_back(
        input.mtus[input.fabric.find_port(fabric.nodes()[port.node].guid, port.number)]);
  }
  return planned;
}

Result<Planned> plan_routing(const Loaded& loaded, const EngineChoice& choice, Quiet quiet) {
  check_width(loaded.snapshot.fabric);
  Fabric fabric = as_configured(loaded, choice.vls);
  Engine engine = engine_for(loaded, choice.engine);
  SettingsFor settings_for = settings_from(loaded, choice.max_layers);
  std::optional<Progress> progress(std::in_place, "routing");
  auto routing = route_safely(fabric, settings_for(fabric), engine);
  progress.reset();
  if (!routing) return std::unexpected(routing.error());
  if (quiet == Quiet::no) warn(routing->warnings);
  warn(routing->setbacks);
  return Planned{std::move(engine), std::move(settings_for), std::move(fabric),
                 std::move(*routing)};
}

Result<bool> plan_if_unrouted(Loaded& loaded, const EngineChoice& choice, Quiet quiet) {
  const bool is_asked = !choice.engine.empty() || choice.vls != 0 || choice.max_layers != 0;
  if (loaded.snapshot.tables && !is_asked) return false;
  return plan_routing(loaded, choice, quiet).transform([&](const Planned& planned) {
    loaded.snapshot = planned.snapshot(loaded);
    return true;
  });
}

Judgement verdict_on(const Snapshot& snapshot, Sl fixed_sl) {
  Judgement judgement = judge(snapshot.fabric, *snapshot.tables, thread_count(), fixed_sl);
  // Most dumps lack path SLs, and a layered engine's tables loop without them.
  if (!judgement.loop.empty() && snapshot.tables->classes.empty() && fixed_sl == kNoSl) {
    std::string& remedy =
        std::ranges::find(judgement.findings, "VER003", &Diagnostic::code)->remedy;
    remedy =
        "if the engine gives paths other SLs than 0, judge a snapshot or --live; else " + remedy;
  }
  return judgement;
}

std::optional<TorusLayout> find_torus_layout(const Fabric& fabric) {
  const auto found = torus::find_torus(fabric, torus::neighbours_in(fabric));
  return found ? std::optional(torus::layout_of(fabric, *found)) : std::nullopt;
}

unsigned thread_count() { return std::thread::hardware_concurrency(); }

}  // namespace lanewise
