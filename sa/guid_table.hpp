#pragma once

#include <unordered_map>

#include "qos/roster.hpp"

namespace lanewise::sa {

// OpenSM sorts GUIDs as they are on the wire, so on most machines by their last byte first.
std::uint64_t stock_rank(Guid guid);

// Every GUID under which an end port can be asked for: its own, and its aliases.
class GuidTable {
 public:
  struct Entry {
    Guid guid;
    qos::EndIndex end;
  };
  struct Alias {
    Guid guid;
    Guid port;
  };

  // Leaves out the aliases of ports that `roster` lacks.
  explicit GuidTable(const qos::Roster& roster, std::span<const Alias> aliases = {});

  // These are in the order in which stock OpenSM answers.
  [[nodiscard]] std::span<const Entry> all() const { return entries_; }
  [[nodiscard]] std::span<const Entry> with(Guid guid) const;  // one at most
  [[nodiscard]] std::span<const Entry> of(qos::EndIndex end) const;

 private:
  std::vector<Entry> entries_;
  std::vector<Entry> by_end_;
  std::unordered_map<Guid, Entry> by_guid_;
};

}  // namespace lanewise::sa
