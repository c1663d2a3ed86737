// Routes a fabric as the plugin would.
#pragma once

#include "routing/safe_routing.hpp"
#include "routing/torus/layout.hpp"
#include "routing/verify/judgement.hpp"
#include "tools/analysis/faults.hpp"
#include "tools/input/load.hpp"

namespace lanewise {

// What is empty or 0 comes from opensm.conf, or else from the input, or is the default.
struct EngineChoice {
  std::string engine;  // "lash" or "torus"
  unsigned vls = 0;
  unsigned max_layers = 0;
};

// It refers to the Loaded that it was made of.
struct Planned {
  Engine engine;
  SettingsFor settings_for;
  Fabric fabric;  // with the LIDs and VLs that were planned for
  SafeRouting routing;

  [[nodiscard]] Snapshot snapshot(const Loaded& loaded) const;
};

enum class Quiet : std::uint8_t { no, yes };

// Throws Unreadable for bad input, and fails if there is no safe routing. Prints warnings.
Result<Planned> plan_routing(const Loaded& loaded, const EngineChoice& choice,
                             Quiet quiet = Quiet::no);

// The input's own tables or, where it has none, planned ones. True if they were planned.
Result<bool> plan_if_unrouted(Loaded& loaded, const EngineChoice& choice, Quiet quiet = Quiet::no);

// With the VLs and LIDs that OpenSM would give its ports; `vls` overrides the VLs, unless it is 0.
Fabric as_configured(const Loaded& loaded, unsigned vls = 0);

// What max_op_vls allows.
unsigned configured_vls(const OpensmConf& conf);

// Of a snapshot with tables.
Judgement verdict_on(const Snapshot& snapshot, Sl fixed_sl);

// Empty if the fabric is no torus or mesh.
std::optional<TorusLayout> find_torus_layout(const Fabric& fabric);

unsigned thread_count();

}  // namespace lanewise
