#include "plugins/plugin.hpp"

#include "plugins/opensm/callbacks.hpp"
#include "plugins/opensm/log.hpp"
#include "plugins/state_events.hpp"
#include "plugins/torus_file.hpp"
#include "sa/installed_routes.hpp"
#include "sa/path_sl.hpp"

namespace lanewise {

Plugin::Plugin(osm_opensm_t& osm, const Options& options)
    : osm_(osm), state_(open_state(osm)), policy_file_(osm, *state_), scopes_(osm, policy_file_) {
  const EngineHooks hooks{
      .lane_config = std::bind_front(&PolicyScopes::lane_config, &scopes_),
      .observer = [this](const RoutingReport& report) { reports_->note(report); }};
  for (const Engine& engine : {lash_engine(), torus_engine(torus_file(osm))})
    engines_.emplace_back(osm, *state_, engine, options.max_layers, hooks);
  if (options.replaces_sa) sa_.emplace(osm, options, std::bind_front(&Plugin::own_sls, this));
  MetricsFile::CountSource counts;
  if (sa_) counts = [this] { return sa_->counts(); };
  reports_.emplace(osm, state_->folder(), policy_file_, options, std::move(counts),
                   std::bind_front(&Plugin::sls_in_force, this));
}

void Plugin::install() noexcept {
  // OpenSM logs an engine that it cannot take.
  for (EngineAdapter& engine : engines_) opensm::register_engine(engine);
  if (!sa_) return;
  sa_->install();
  policy_file_.hide_from_stock();
}

const EngineAdapter* Plugin::adapter_of(const osm_routing_engine& engine) const {
  for (const EngineAdapter& adapter : engines_) {
    if (engine.context == &adapter) return &adapter;
  }
  return nullptr;
}

sa::PathSl Plugin::own_sls(const osm_routing_engine& engine) const {
  const EngineAdapter* adapter = adapter_of(engine);
  if (adapter == nullptr) return {};
  return [routed = adapter->in_force()](Sl hint, Lid source, Lid destination) {
    return path_sl(routed->fabric, routed->routes, hint, source, destination);
  };
}

std::vector<osm_routing_engine*> Plugin::other_engines() const {
  std::vector<osm_routing_engine*> others;
  if (osm_.default_routing_engine != nullptr) others.push_back(osm_.default_routing_engine);
  for (osm_routing_engine* engine = osm_.routing_engine_list; engine != nullptr;
       engine = engine->next) {
    if (adapter_of(*engine) == nullptr) others.push_back(engine);
  }
  return others;
}

ReportFiles::EngineSls Plugin::sls_in_force() {
  const osm_routing_engine* engine = osm_.routing_engine_used;
  if (const EngineAdapter* adapter = engine == nullptr ? nullptr : adapter_of(*engine))
    return {own_sls(*engine), hints_of(adapter->in_force()->routes)};
  const auto resolver = sa_ ? sa_->generations().current() : nullptr;
  return {resolver ? resolver->path_sl : sa::PathSl()};
}

void Plugin::follow_sweep(osm_epi_event_id_t event) {
  if (event == OSM_EVENT_ID_HEAVY_SWEEP_START) {
    // A routing that fails ends its sweep with no event.
    if (awaits_tables_ && osm_.routing_engine_used == nullptr && sa_)
      sa_->generations().renew_cables();
  } else if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
    awaits_tables_ = true;
    policy_file_.reload();
    scopes_.prepare(other_engines());
  } else if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE) {
    awaits_tables_ = false;
    if (sa_) sa_->generations().renew(policy_file_.policy());
    scopes_.finish();
  } else if (event == OSM_EVENT_ID_SUBNET_UP && sa_) {
    if (auto moves = sa_->generations().take_moves())
      announce_moved_sls(*state_, osm_, moves->first,
                         [list = std::move(moves->second)] { return list; });
  }
}

void Plugin::on_event(osm_epi_event_id_t event) noexcept {
  follow_mastership(*state_, osm_, event);
  const auto tell_engines = [&] {
    for (EngineAdapter& engine : engines_) engine.on_event(event);
  };
  // An engine switches `qos` on before the policy is read, and reports once the SA has its routes.
  const bool engines_first = event == OSM_EVENT_ID_HEAVY_SWEEP_DONE;
  if (engines_first) tell_engines();
  opensm::guarded(osm_, "following a sweep", false, [&] {
    follow_sweep(event);
    return true;
  });
  if (!engines_first) tell_engines();
  opensm::guarded(osm_, "taking a snapshot", false, [&] {
    reports_->on_event(event);
    return true;
  });
}

}  // namespace lanewise
