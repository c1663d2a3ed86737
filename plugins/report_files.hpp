// The snapshot and the metrics that the plugin keeps for operators.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "plugins/policy_file.hpp"
#include "plugins/report_metrics.hpp"
#include "sa/resolver.hpp"

namespace lanewise {

// For OpenSM's sweep thread alone. Only copying is done there; the rest is the writer's.
class ReportFiles {
 public:
  // Of the engine in use. Any thread may call `path_sl`, at any later time.
  struct EngineSls {
    sa::PathSl path_sl;  // empty if the engine has none, or if it has not been copied
    SlSet own_hints{};   // its classes, if the engine is ours
  };

  ReportFiles(osm_opensm_t& osm, const std::filesystem::path& folder, const PolicyFile& policy,
              const Options& options, MetricsFile::CountSource counts,
              std::function<EngineSls()> engine_sls);

  void note(const RoutingReport& report) { metrics_.note(report); }

  // Takes all of OpenSM's events, after the engines and the SA.
  void on_event(osm_epi_event_id_t event);

 private:
  void write_snapshot_file();

  osm_opensm_t& osm_;
  std::filesystem::path snapshot_path_;
  const PolicyFile& policy_;
  std::string options_;
  std::function<EngineSls()> engine_sls_;
  bool is_sweeping_ = false;
  bool has_new_tables_ = false;
  BackgroundWriter writer_;  // not the state file's, which must not wait for a large snapshot
  MetricsFile metrics_;
};

}  // namespace lanewise
