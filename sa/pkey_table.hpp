#pragma once

#include <optional>
#include <vector>

#include "qos/path_units.hpp"
#include "qos/ranges.hpp"

namespace lanewise::sa {

// The partitions of one port. Two ports can talk in one if either is a full member.
class PkeyTable {
 public:
  PkeyTable() = default;
  // `allows_both` is allow_both_pkeys: a port may be a full and a limited member at once.
  PkeyTable(std::vector<Pkey> pkeys, bool allows_both);

  // Ports need not have a table, and one that has none may see all others.
  [[nodiscard]] bool sees(const PkeyTable& other) const {
    return pkeys_.empty() || other.pkeys_.empty() || first_shared(other);
  }
  [[nodiscard]] bool shares(Pkey pkey, const PkeyTable& other) const;

  // The one of this port's pkeys that stock OpenSM would choose.
  [[nodiscard]] std::optional<Pkey> first_shared(const PkeyTable& other) const {
    return &other == this ? first_with_its_like_ : search_shared(other);
  }

  // Without its membership bit.
  [[nodiscard]] std::optional<Pkey> lowest_shared(const qos::Ranges& bases,
                                                  const PkeyTable& other) const;

  auto operator<=>(const PkeyTable&) const = default;

 private:
  [[nodiscard]] std::optional<Pkey> search_shared(const PkeyTable& other) const;
  [[nodiscard]] std::uint16_t rank_of(Pkey pkey) const;
  [[nodiscard]] bool has(Pkey pkey) const;

  std::vector<Pkey> pkeys_;  // by rank
  bool allows_both_ = false;
  std::optional<Pkey> first_with_its_like_;  // most pairs of ports have the same table
};

}  // namespace lanewise::sa
