#include <algorithm>

#include "routing/formats/unreadable.hpp"
#include "tools/analysis/level_lanes.hpp"
#include "tools/analysis/shadows.hpp"
#include "tools/commands.hpp"
#include "tools/json_output.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

// The lanes that an engine gives to levels do not depend on the cabling, so any fabric shows them.
constexpr const char* kStandIn = "torus:5x5,hosts=1";
constexpr std::size_t kMostWarnings = 1'000;

void append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

Diagnostics lane_findings(const qos::Policy& policy, Loaded& loaded, const EngineChoice& choice) {
  const std::string engine = loaded.conf.text("routing_engine").value_or("");
  const bool is_stock = choice.engine.empty() && !engine.empty() && !engine.contains("lanewise") &&
                        !engine.contains("torus");
  const unsigned vls = choice.vls != 0 ? choice.vls : std::min(8U, configured_vls(loaded.conf));
  Diagnostics found = starved_levels(policy, loaded.conf, vls);
  if (!loaded.snapshot.tables && is_stock) {
    loaded.snapshot.tables = configured_tables(loaded.snapshot.fabric, loaded.conf, vls);
  } else if (const auto is_planned = plan_if_unrouted(loaded, choice, Quiet::yes); !is_planned) {
    append(found, is_planned.error());
    return found;
  } else if (!*is_planned && found.empty()) {
    found = starved_levels(policy, loaded.snapshot);
  }
  append(found, collapsed_levels(policy, loaded.snapshot));
  return found;
}

Diagnostics findings_in(const std::shared_ptr<const qos::Policy>& policy, Loaded& loaded,
                        bool has_fabric, const EngineChoice& choice) {
  Diagnostics found = policy->warnings;
  if (!has_qos(loaded.snapshot))
    found.push_back({"LNT006", "qos is not TRUE in opensm.conf, so the policy has no effect",
                     "set it", policy->file});
  std::optional<qos::BoundPolicy> bound;
  if (has_fabric) {
    const Fabric fabric = as_configured(loaded);
    bound.emplace(policy, roster_for(fabric, loaded.snapshot.sa), kMostWarnings);
    append(found, bound->warnings());
  }
  {
    const Progress progress("looking for shadowed rules");
    append(found, shadowed_rules(*policy, bound ? &bound->members() : nullptr));
  }
  append(found, lane_findings(*policy, loaded, choice));
  append(found, policy->stock_differences);
  return found;
}

}  // namespace

ExitCode run_lint(const Request& request) {
  Source source = request.source;
  const bool has_fabric = source.is_live || !source.inputs.empty();
  if (!has_fabric) source.inputs = {kStandIn};
  Loaded loaded = load(source, Depth::tables);
  if (!has_fabric) loaded.torus_conf.reset();
  if (!loaded.snapshot.sa.policy)
    refuse_input({"CLI009", "no policy is given",
                  "name its file, or an opensm.conf that does with --config"});
  // A snapshot's classes are those of its own policy.
  if (!source.policy.empty() && loaded.snapshot.tables &&
      loaded.snapshot.engine.starts_with("lanewise"))
    loaded.snapshot.tables.reset();

  const auto policy = catching([&] { return policy_in(loaded.snapshot.sa); });
  const Diagnostics errors = policy ? Diagnostics{} : policy.error();
  const Diagnostics warnings =
      policy ? findings_in(*policy, loaded, has_fabric, request.engine) : Diagnostics{};
  if (request.json) {
    print_json(errors, warnings);
  } else {
    for (const Diagnostic& finding : policy ? warnings : errors)
      fmt::print("{}\n", to_string(finding));
    fmt::print("errors {}, warnings {}{}\n", errors.size(), warnings.size(),
               has_fabric || !policy ? "" : "; give --fabric or --live to check names too");
  }
  if (!policy) return ExitCode::bad_input;
  return warnings.empty() ? ExitCode::fine : ExitCode::finding;
}

}  // namespace lanewise
