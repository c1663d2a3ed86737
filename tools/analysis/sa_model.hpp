// The plugin's resolver, set up from a snapshot. Every function throws Unreadable.
#pragma once

#include "routing/formats/snapshot.hpp"
#include "sa/options.hpp"
#include "sa/resolver.hpp"
#include "tools/live/live.hpp"

namespace lanewise {

// The lanewise.NAME=VALUE settings.
Options plugin_options(const SaSetup& setup);

// With OpenSM's default partition, if the setup knows none.
qos::Roster roster_for(const Fabric& fabric, const SaSetup& setup);

// Null if there is none.
std::shared_ptr<const qos::Policy> policy_in(const SaSetup& setup);

// Our engines switch `qos` on. Without it, OpenSM heeds neither the policy nor a partition's SL.
bool has_qos(const Snapshot& snapshot);

// The plain query, then one for each way in which a query can ask for another SL.
std::vector<PathProbe> probes_for(const Snapshot& snapshot);

class SaModel {
 public:
  // Keeps a reference to the snapshot, which must have tables.
  explicit SaModel(const Snapshot& snapshot);
  SaModel(const SaModel&) = delete;
  SaModel& operator=(const SaModel&) = delete;

  [[nodiscard]] sa::Endpoint endpoint(Lid lid) const {
    return {resolver.directory->end_with(lid), lid};
  }
  [[nodiscard]] const LaneTables& lanes() const;

  // To a query with nothing but the two LIDs. Empty if it is refused.
  [[nodiscard]] std::optional<sa::Path> plain_answer(Lid source, Lid destination) const;
  [[nodiscard]] PathSls plain_answers() const;

  qos::Roster roster;
  sa::Resolver resolver;
  std::vector<std::string> assumed;

 private:
  const Snapshot& snapshot_;
  LaneTables assumed_lanes_;
};

}  // namespace lanewise
