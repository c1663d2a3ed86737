// What switches hold and the SA answers, whichever engine decided it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"
#include "routing/tables/matrix.hpp"
#include "routing/tables/multicast.hpp"

namespace lanewise {

// In place of an SL: the SA gives no path, or the input does not say.
inline constexpr Sl kNoSl{kSlCount};

// The SL of every path of one class. It may differ by LID and by direction.
struct PathSls {
  static constexpr std::size_t kMostGroups = 32'768;

  SlSet hints;                          // those that lead to this class
  std::vector<std::uint32_t> group_of;  // by LID, or kNone; a group's LIDs have the same SLs
  Matrix<Sl> sls;                       // [destination's group][source's group]

  // No path yet, and a group for each LID. Fails if there are more than kMostGroups.
  static std::optional<PathSls> by_lid(const Fabric& fabric);
  // For an engine that gives all LIDs of a switch the same SLs.
  static PathSls by_switch(const Fabric& fabric,
                           const std::function<Sl(Lid source, Lid destination)>& sl_of);
  static PathSls all_on(const Fabric& fabric, Sl sl);

  [[nodiscard]] Sl between(Lid source, Lid destination) const {
    const std::uint32_t from = group_of[raw(source)];
    const std::uint32_t to = group_of[raw(destination)];
    return from == kNone || to == kNone ? kNoSl : sls[to][from];
  }
  void set(Lid source, Lid destination, Sl sl) {
    sls[group_of[raw(destination)]][group_of[raw(source)]] = sl;
  }
  [[nodiscard]] std::size_t group_count() const { return sls[0].size(); }
  [[nodiscard]] SlSet in_use() const;

  // The same SLs, with the LIDs of a switch in one group where they are alike.
  [[nodiscard]] PathSls compacted(const Fabric& fabric) const;

  bool operator==(const PathSls&) const = default;
};

struct MulticastGroup {
  Lid mlid{};
  Sl sl = kNoSl;
  MulticastTree tree;
  bool operator==(const MulticastGroup&) const = default;
};

// All but the forwarding tables may be unknown.
struct InstalledTables {
  Matrix<PortNumber> forwarding;  // [LID][switch]
  std::optional<LaneTables> lanes;
  bool knows_arbitration = false;
  std::vector<PathSls> classes;  // the first is the default class
  // True if they are the engine's SLs for each hint. Otherwise they are what the SA answered, the
  // first to a query with nothing but LIDs.
  bool classes_are_by_hint = false;
  std::optional<std::vector<MulticastGroup>> groups;
  std::vector<std::string> assumed{};  // by whatever read them, beyond that

  // Null if the SLs for that hint are unknown.
  [[nodiscard]] const PathSls* class_of(Sl hint) const;

  bool operator==(const InstalledTables&) const = default;
};

// Switches and files hold a table for each switch, which is a column of `forwarding`. These two
// convert. A table that is too short has no route for the rest.
using SwitchTable = std::span<const PortNumber>;
Matrix<PortNumber> forwarding_of(const Fabric& fabric, std::span<const SwitchTable> tables);
void for_each_table(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                    const std::function<void(SwitchIndex, SwitchTable)>& take);

}  // namespace lanewise
