// All parts of the plugin, and the order in which they follow a sweep.
#pragma once

#include "plugins/engine_adapter.hpp"
#include "plugins/policy_scopes.hpp"
#include "plugins/report_files.hpp"
#include "plugins/sa_adapter.hpp"

namespace lanewise {

class Plugin {
 public:
  // Leaves no trace in OpenSM, so that it may fail.
  Plugin(osm_opensm_t& osm, const Options& options);

  // OpenSM keeps pointers to the plugin from here on.
  void install() noexcept;

  void on_event(osm_epi_event_id_t event) noexcept;

 private:
  [[nodiscard]] const EngineAdapter* adapter_of(const osm_routing_engine& engine) const;
  [[nodiscard]] sa::PathSl own_sls(const osm_routing_engine& engine) const;
  [[nodiscard]] std::vector<osm_routing_engine*> other_engines() const;
  [[nodiscard]] ReportFiles::EngineSls sls_in_force();
  void follow_sweep(osm_epi_event_id_t event);

  osm_opensm_t& osm_;
  std::unique_ptr<StateKeeper> state_;
  PolicyFile policy_file_;
  PolicyScopes scopes_;
  std::deque<EngineAdapter> engines_;
  std::optional<SaAdapter> sa_;
  std::optional<ReportFiles> reports_;  // after the SA, whose counts its thread reads
  bool awaits_tables_ = false;
};

}  // namespace lanewise
