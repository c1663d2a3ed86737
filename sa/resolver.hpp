// Decides the path between two LIDs. docs/sa.md has the rules.
#pragma once

#include <memory>

#include "qos/bound_policy.hpp"
#include "sa/directory.hpp"
#include "sa/guid_table.hpp"
#include "sa/options.hpp"
#include "sa/path_tables.hpp"
#include "sa/query.hpp"
#include "sa/refusal.hpp"

namespace lanewise::sa {

struct PrefixRoute {
  std::uint64_t prefix = 0;  // 0 stands for any
  Guid router{};             // its port; 0 if it is not in the subnet
};

struct Settings {
  SlConflict sl_conflict = SlConflict::refuse;
  MatchPkey match_pkey = MatchPkey::asked;
  PacketLife subnet_timeout{18};
  std::uint64_t subnet_prefix = kLinkLocalPrefix;
  std::vector<PrefixRoute> prefix_routes{};
  bool original_rates_only = false;
  std::uint8_t lmc = 0;
};

// The engine's say. Several threads call it at once.
using PathSl = std::function<Sl(Sl hint, Lid source, Lid destination)>;

struct Endpoint {
  EndIndex end;
  Lid lid;
};

enum class HintSource : std::uint8_t { none, query, policy, partition };

// How far resolving came, and what it found on the way.
struct Resolution {
  std::optional<Refusal> refusal{};
  Path path{};
  Walk there{};
  Walk back{};
  qos::RuleIndex rule = kNone;
  const qos::Level* level = nullptr;  // null without a policy
  Sl hint{};
  HintSource hint_source = HintSource::none;
  bool sl_is_overridden = false;
};

// One generation of tables and policy. Its parts never change, so it needs no lock, and the next
// generation may share some of them.
struct Resolver {
  std::shared_ptr<const PathTables> tables;
  std::shared_ptr<const Directory> directory;
  std::shared_ptr<const GuidTable> guids;
  std::shared_ptr<const qos::BoundPolicy> policy{};  // may be null
  PathSl path_sl{};                                  // empty for an engine that leaves the hint
  Settings settings{};

  // Whether the requester may see the two ports is not its concern.
  [[nodiscard]] Resolution resolve(const Demands& demands, Endpoint source,
                                   Endpoint destination) const;

  // What the policy's rules are matched against.
  [[nodiscard]] qos::Traits traits_of(const Demands& demands, EndIndex source,
                                      EndIndex destination) const;

  // What the policy or the partition chooses, whatever the routes. Empty without a partition.
  [[nodiscard]] std::optional<Sl> hint_for(const Demands& demands, Endpoint source,
                                           Endpoint destination) const;

  [[nodiscard]] Sl sl_for(Sl hint, Lid source, Lid destination) const {
    return path_sl ? static_cast<Sl>(raw(path_sl(hint, source, destination)) % kSlCount) : hint;
  }
};

}  // namespace lanewise::sa
