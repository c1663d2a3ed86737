// A QoS policy file that has been read and found sound. It knows nothing of any fabric.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "qos/path_units.hpp"
#include "qos/position.hpp"
#include "qos/ranges.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise::qos {

// Positions in a Policy's arrays.
using GroupIndex = std::uint32_t;
using LevelIndex = std::uint32_t;
using RuleIndex = std::uint32_t;

struct PortName {
  std::string pattern;  // see NamePattern
  std::optional<PortNumber> port;
  Position at;
};

struct PartitionName {
  std::string name;
  Position at;
};

// The union of its fields. One without a name stands for the GUIDs of a line in qos-ulps.
struct Group {
  std::string name;
  Position at;
  Ranges guids{};
  std::vector<PortName> port_names{};
  Ranges pkeys{};
  std::vector<PartitionName> partitions{};
  bool hosts = false;
  bool switches = false;
  bool routers = false;
  bool self = false;
};

struct Level {
  std::string name;  // a line in qos-ulps makes one that is called "SL n"
  Position at;
  Sl sl{};
  Mtu mtu_limit = kLargestMtu;
  Rate rate_limit = kFastestRate;
  std::optional<PacketLife> packet_life{};
  Ranges pkeys{};
  Ranges path_bits{};
};

// All of its fields that are not empty must match.
struct Rule {
  Position at;
  LevelIndex level = 0;
  std::vector<GroupIndex> sources{};
  std::vector<GroupIndex> destinations{};
  Ranges qos_classes{};
  Ranges service_ids{};
  Ranges pkeys{};
  bool is_ipoib = false;
};

struct VlarbScope {
  Position at;
  std::vector<GroupIndex> groups{};
  std::vector<GroupIndex> across{};
  std::optional<std::vector<ArbitrationEntry>> high{};
  std::optional<std::vector<ArbitrationEntry>> low{};
  std::optional<std::uint8_t> high_limit{};
};

struct Sl2VlScope {
  Position at;
  std::vector<GroupIndex> groups{};
  std::vector<GroupIndex> across_from{};
  std::vector<GroupIndex> across_to{};
  Ranges from{};  // port numbers; empty stands for all
  Ranges to{};
  SlToVl table{};
};

struct Policy {
  std::string file;
  std::vector<Group> groups;
  std::vector<Level> levels;
  LevelIndex default_level = 0;
  // In the order in which they are tried. A source-target-port-guid line makes one for each end.
  std::vector<Rule> rules;
  std::vector<VlarbScope> vlarb_scopes;
  std::vector<Sl2VlScope> sl2vl_scopes;

  Diagnostics warnings;
  // Where stock OpenSM would reject the file, or read something else in it.
  Diagnostics stock_differences;

  [[nodiscard]] std::string where(Position at) const { return qos::where(file, at); }

  [[nodiscard]] bool has_scopes() const { return !vlarb_scopes.empty() || !sl2vl_scopes.empty(); }

  // Those of the levels that a query can get.
  [[nodiscard]] SlSet named_sls() const {
    SlSet sls;
    sls.set(raw(levels[default_level].sl));
    for (const Rule& rule : rules) sls.set(raw(levels[rule.level].sl));
    return sls;
  }
};

}  // namespace lanewise::qos
