// Shares out SLs and VLs among the classes, so that each can have the same layers.
#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/lanes/arbitration.hpp"
#include "routing/lanes/lane_config.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// Every packet takes its first cable between switches on its class's entry VL. The first `staged`
// layers then go on in a VL of their own. Nothing returns to the entry VL, so their first turn can
// close no loop. One more layer may stay on the entry VL throughout.
struct LayerCount {
  unsigned layers = 1;
  unsigned staged = 0;
  bool operator==(const LayerCount&) const = default;
};

class LanePlan {
 public:
  // Keeps references to both arguments.
  static Result<LanePlan> make(const Fabric& fabric, const LaneConfig& config);

  // The same for a running fabric: the `pinned` classes keep their SLs and VLs. A new class gets
  // lanes that are free, or else a warning. Only `kept()` may be used.
  static LanePlan keeping(const Fabric& fabric, const LaneConfig& config,
                          std::span<const TrafficClass> pinned, Diagnostics& warnings);
  [[nodiscard]] LayerCount kept() const { return kept_; }

  // The most that SLs and VLs allow, and at most `cap` layers.
  [[nodiscard]] LayerCount available(unsigned cap) const;

  [[nodiscard]] std::vector<TrafficClass> classes(LayerCount used) const;
  [[nodiscard]] LaneTables tables(LayerCount used) const;

 private:
  LanePlan(const Fabric& fabric, const LaneConfig& config);

  void share_sls(SlSet usable);
  [[nodiscard]] bool add_class(Sl hint, SlSet usable);
  [[nodiscard]] std::vector<Vl> free_lanes_for(Vl configured) const;
  [[nodiscard]] std::vector<ClassVls> entry_vls(const PortConfig& port, unsigned vls) const;
  void share_trunk_vls(unsigned vls);
  [[nodiscard]] PortProfile profile(const PortConfig& config, PortLanes port, bool trunk,
                                    LayerCount used) const;

  const Fabric* fabric_;
  const LaneConfig* config_;
  unsigned fewest_vls_ = kMaxDataVls;  // of any trunk
  unsigned first_vl_ = 0;              // the configured one, or 0 if that would leave no VL
  std::vector<TrafficClass> classes_;  // with every SL that each may use
  std::vector<ClassVls> trunk_vls_;    // by class
  LayerCount kept_;
};

}  // namespace lanewise
