#include "plugins/report_files.hpp"

#include "plugins/opensm/lock.hpp"
#include "plugins/opensm/log.hpp"
#include "plugins/opensm/report_capture.hpp"
#include "sa/installed_routes.hpp"
#include "sa/path_sl.hpp"

namespace lanewise {
namespace {

// Empty for an engine that gives every path its hint.
std::optional<SlsDifferBy> grain_of(const osm_routing_engine* engine) {
  if (engine == nullptr || engine->path_sl == nullptr) return std::nullopt;
  const bool is_by_switch = engine->type == OSM_ROUTING_ENGINE_TYPE_LASH ||
                            engine->type == OSM_ROUTING_ENGINE_TYPE_TORUS_2QOS;
  return is_by_switch ? SlsDifferBy::switch_pair : SlsDifferBy::lid_pair;
}

std::vector<PathSls> classes_in(const opensm::SnapshotDraft& draft,
                                const ReportFiles::EngineSls& sls,
                                std::optional<SlsDifferBy> grain) {
  const Fabric& fabric = draft.snapshot.fabric;
  if (sls.own_hints.any())
    return classes_of(fabric, sls.own_hints, SlsDifferBy::switch_pair, sls.path_sl);
  if (!grain)
    return classes_of(fabric, draft.named_sls, SlsDifferBy::nothing,
                      [](Sl hint, Lid, Lid) { return hint; });
  return sls.path_sl ? classes_of(fabric, draft.named_sls, *grain, sls.path_sl)
                     : std::vector<PathSls>();
}

}  // namespace

ReportFiles::ReportFiles(osm_opensm_t& osm, const std::filesystem::path& folder,
                         const PolicyFile& policy, const Options& options,
                         MetricsFile::CountSource counts, std::function<EngineSls()> engine_sls)
    : osm_(osm),
      snapshot_path_(folder / "lanewise.snapshot.json"),
      policy_(policy),
      options_(spelt_options(options)),
      engine_sls_(std::move(engine_sls)),
      writer_([&osm](const Diagnostic& problem) { opensm::log_errors(osm, {problem}); }),
      metrics_(writer_, folder / "lanewise.prom", std::move(counts)) {}

void ReportFiles::on_event(osm_epi_event_id_t event) {
  // Other events come on other threads.
  if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
    is_sweeping_ = true;
  } else if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE) {
    has_new_tables_ = true;
  } else if (event == OSM_EVENT_ID_SUBNET_UP) {
    is_sweeping_ = false;
  } else {
    return;
  }
  // A sweep goes on to multicast trees and VLs, but a routing that the console asks for does not.
  if (is_sweeping_ || !std::exchange(has_new_tables_, false)) return;
  metrics_.note_sweep();
  write_snapshot_file();
}

void ReportFiles::write_snapshot_file() {
  const EngineSls sls = engine_sls_();
  std::optional<opensm::Lock> lock(std::in_place, osm_);
  const auto captured = opensm::capture_snapshot(osm_);
  const auto grain = grain_of(osm_.routing_engine_used);
  lock.reset();
  // Whatever keeps a subnet from being captured has been logged by the engine or the SA.
  if (!captured) return;
  const std::shared_ptr<opensm::SnapshotDraft>& draft = *captured;
  draft->snapshot.sa.options["event_plugin_options"] = options_;
  if (const auto policy = policy_.policy()) {
    draft->snapshot.sa.policy = {policy->file, policy_.text()};
    draft->named_sls |= policy->named_sls();
  }
  writer_.stream(snapshot_path_, [draft, sls, grain](const Sink& out) {
    InstalledTables& tables = *draft->snapshot.tables;
    tables.classes = classes_in(*draft, sls, grain);
    tables.classes_are_by_hint = !tables.classes.empty();
    if (draft->lanes) {
      if (auto lanes = draft->lanes->build()) tables.lanes = std::move(*lanes);
    }
    tables.knows_arbitration = tables.lanes.has_value();
    write_snapshot(draft->snapshot, out);
  });
}

}  // namespace lanewise
