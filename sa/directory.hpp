// The end ports of a subnet, with their LIDs and partitions.
#pragma once

#include <functional>

#include "qos/roster.hpp"
#include "sa/pkey_table.hpp"

namespace lanewise::sa {

using qos::EndIndex;

inline constexpr std::uint64_t kLinkLocalPrefix = 0xFE80'0000'0000'0000;

// Which of the newer rates a port understands in a path record.
struct RateKnowledge {
  bool extended_speeds = true;
  bool width_2x = true;
  bool hdr = true;
};

// What the SA needs of an end port beyond its address.
struct EndTraits {
  std::vector<Pkey> pkeys{static_cast<Pkey>(kFullMember | kPkeyBase)};
  std::uint64_t prefix = kLinkLocalPrefix;
  RateKnowledge rates{};
  bool prefers_1k_mtu = false;  // a Tavor adapter, under enable_quirks
};

class Directory {
 public:
  struct Entry {
    PortIndex port;
    std::uint32_t pkey_table;
    Lid lid;
    std::uint16_t lid_count;
    RateKnowledge rates;
    bool prefers_1k_mtu;
    std::uint64_t prefix;
  };

  Directory(const qos::Roster& roster, const std::function<EndTraits(const qos::End&)>& traits_of,
            bool allows_both_pkeys);

  [[nodiscard]] const Entry& operator[](EndIndex end) const { return entries_[end]; }
  [[nodiscard]] const PkeyTable& pkeys(EndIndex end) const {
    return pkey_tables_[entries_[end].pkey_table];
  }
  [[nodiscard]] bool see_each_other(EndIndex a, EndIndex b) const {
    return a == b || pkeys(a).sees(pkeys(b));
  }

  // kNone if there is none.
  [[nodiscard]] EndIndex end_with(Lid lid) const {
    return raw(lid) < by_lid_.size() ? by_lid_[raw(lid)] : kNone;
  }

  // SL 0 for a pkey that no partition has.
  [[nodiscard]] Sl sl_of_partition(Pkey pkey) const { return sl_by_pkey_[base_of(pkey)]; }

 private:
  std::vector<Entry> entries_;
  std::vector<PkeyTable> pkey_tables_;
  std::vector<EndIndex> by_lid_;
  std::vector<Sl> sl_by_pkey_;
};

}  // namespace lanewise::sa
