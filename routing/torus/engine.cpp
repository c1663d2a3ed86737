#include "routing/torus/engine.hpp"

#include <fmt/core.h>

#include <bit>

#include "routing/lash/engine.hpp"
#include "routing/torus/dimension_order.hpp"
#include "routing/torus/lanes.hpp"
#include "routing/torus/memory.hpp"
#include "routing/torus/remarks.hpp"
#include "routing/torus/spanning_tree.hpp"
#include "routing/torus/survey.hpp"

namespace lanewise {
namespace {

using torus::Datelines;
using torus::Lattice;

bool has_ring_that_needs_two_vls(const Lattice& lattice, const Datelines& datelines) {
  for (unsigned axis = 0; axis < lattice.grid().axis_count(); ++axis) {
    if (!torus::needs_dateline(lattice.grid().radix(axis)) || datelines.bit(axis) == 0) continue;
    for (SwitchIndex sw = 0; sw < lattice.cells().size(); ++sw) {
      if (lattice.is_whole(sw, axis)) return true;
    }
  }
  return false;
}

void add_paths(const Fabric& fabric, const Lattice& lattice, const Datelines& datelines,
               const TorusConf& conf, Proposal& proposal) {
  Routes& routes = proposal.routes;
  if (torus::usable_vls(fabric) == 1 && has_ring_that_needs_two_vls(lattice, datelines)) {
    proposal.notes.emplace_back(
        "datelines need 2 VLs between switches, and there is 1, so the paths are those of the "
        "layered engine; the SLs are the torus's");
    route_in_single_lane(fabric, routes);
    return;
  }
  auto forwarding = torus::route_in_dimension_order(fabric, lattice, datelines, conf.port_order);
  auto tree = torus::spanning_tree(lattice);
  routes.forwarding = std::move(forwarding.ports);
  routes.multicast_uplink = std::move(tree.uplinks);
  if (!forwarding.is_complete || tree.orphans > 0)
    proposal.widening = complete_routes(fabric, routes);
}

Proposal as_layered(Proposal proposal) {
  proposal.memory = torus::remember_layered(proposal.memory);
  proposal.warnings.push_back(
      {"TOR009", "no torus or mesh was found, so the fabric is routed by the layered engine",
       "select lanewise-lash; or, if the torus was incomplete, ask for a fresh routing"});
  return proposal;
}

// Without `wants_paths`, this is Engine::keep.
Result<Proposal> propose(const Fabric& fabric, const RoutingSettings& settings,
                         std::optional<TorusLayout> remembered, Result<TorusConf> file,
                         bool wants_paths) {
  Diagnostics warnings = file ? Diagnostics{} : std::move(file.error());
  const TorusConf conf = std::move(file).value_or(TorusConf{});
  torus::Survey survey = torus::survey(fabric, conf, std::move(remembered));
  warnings.insert(warnings.end(), survey.warnings.begin(), survey.warnings.end());
  if (!survey.layout) {
    return lash_engine().route(fabric, settings, "").transform([&](Proposal proposal) {
      proposal.warnings.insert(proposal.warnings.begin(), warnings.begin(), warnings.end());
      return as_layered(std::move(proposal));
    });
  }
  TorusLayout& layout = *survey.layout;
  if (settings.max_layers < kMaxDataVls)
    layout.sl_bits =
        std::min<unsigned>(layout.sl_bits, std::bit_width(std::max(settings.max_layers, 1U)) - 1);
  const Lattice lattice(fabric, layout);
  const Datelines datelines(layout);
  const unsigned vls = torus::usable_vls(fabric);

  Proposal proposal{{}, torus::remember(layout)};
  proposal.routes.layer_of = datelines.layers(lattice);
  proposal.routes.classes = datelines.classes();
  proposal.routes.hint_mask = datelines.hint_mask();
  proposal.routes.lanes = torus::lane_tables(fabric, lattice, datelines, settings.lanes);

  proposal.warnings = std::move(warnings);
  for (Diagnostic& warning : torus::check_levels(settings.lanes.named_sls, datelines, vls))
    proposal.warnings.push_back(std::move(warning));
  const std::string damage = torus::describe_damage(fabric, layout, lattice, conf.max_changes);
  proposal.notes = torus::describe_shortages(layout, datelines, vls);
  proposal.notes.insert(
      proposal.notes.begin(),
      fmt::format("{}, {}{}{}", layout.shape(), survey.source, damage.empty() ? "" : ": ", damage));
  if (wants_paths) add_paths(fabric, lattice, datelines, conf, proposal);
  return proposal;
}

}  // namespace

Engine torus_engine(TorusConfSource read_conf) {
  Engine engine;
  engine.name = "lanewise-torus";
  engine.route = [read_conf](const Fabric& fabric, const RoutingSettings& settings,
                             std::string_view memory) {
    if (const auto its_memory = torus::recall_layered(memory))
      return lash_engine().route(fabric, settings, *its_memory).transform(as_layered);
    return propose(fabric, settings, torus::recall_layout(memory), read_conf(), true);
  };
  engine.keep = [read_conf = std::move(read_conf)](
                    const Fabric& fabric, const RoutingSettings& settings, const Pins& pins) {
    if (auto layout = torus::recall_layout(pins.memory))
      return propose(fabric, settings, std::move(layout), read_conf(), false);
    // The last resort leaves no memory, and its SLs are those of the layered engine too.
    Pins its_pins = pins;
    its_pins.memory = torus::recall_layered(pins.memory).value_or("");
    return lash_engine().keep(fabric, settings, its_pins).transform(as_layered);
  };
  return engine;
}

std::optional<TorusLayout> torus_layout(std::string_view memory) {
  return torus::recall_layout(memory);
}

}  // namespace lanewise
