#include "sa/pkey_table.hpp"

#include <bit>

namespace lanewise::sa {
namespace {

Pkey full(Pkey pkey) { return static_cast<Pkey>(raw(pkey) | kFullMember); }
Pkey limited(Pkey pkey) { return Pkey{base_of(pkey)}; }

}  // namespace

PkeyTable::PkeyTable(std::vector<Pkey> pkeys, bool allows_both)
    : pkeys_(std::move(pkeys)), allows_both_(allows_both) {
  std::erase_if(pkeys_, [](Pkey pkey) { return base_of(pkey) == 0; });
  std::ranges::sort(pkeys_, {},
                    [&](Pkey pkey) { return std::pair(rank_of(pkey), !is_full(pkey)); });
  pkeys_.erase(std::unique(pkeys_.begin(), pkeys_.end(),
                           [&](Pkey a, Pkey b) { return rank_of(a) == rank_of(b); }),
               pkeys_.end());
  first_with_its_like_ = search_shared(*this);
}

// OpenSM sorts pkeys as they are on the wire, so on most machines by their low byte first.
std::uint16_t PkeyTable::rank_of(Pkey pkey) const {
  return std::rotl(allows_both_ ? raw(pkey) : base_of(pkey), 8);
}

bool PkeyTable::has(Pkey pkey) const {
  const auto found =
      std::ranges::lower_bound(pkeys_, rank_of(pkey), {}, [&](Pkey own) { return rank_of(own); });
  return found != pkeys_.end() && *found == pkey;
}

bool PkeyTable::shares(Pkey pkey, const PkeyTable& other) const {
  if (has(full(pkey))) return other.has(full(pkey)) || other.has(limited(pkey));
  return has(limited(pkey)) && other.has(full(pkey));
}

std::optional<Pkey> PkeyTable::search_shared(const PkeyTable& other) const {
  auto own = pkeys_.begin();
  auto theirs = other.pkeys_.begin();
  while (own != pkeys_.end() && theirs != other.pkeys_.end()) {
    if (base_of(*own) == base_of(*theirs) && (is_full(*own) || is_full(*theirs))) return *own;
    const int lead = rank_of(*own) - rank_of(*theirs);
    if (lead <= 0) ++own;
    if (lead >= 0) ++theirs;
  }
  if (!allows_both_) return std::nullopt;
  // The two memberships of a partition rank apart then, and the merge may have passed them by.
  for (const Pkey pkey : pkeys_) {
    if (is_full(pkey) && other.has(limited(pkey))) return pkey;
  }
  for (const Pkey pkey : pkeys_) {
    if (!is_full(pkey) && other.has(full(pkey))) return pkey;
  }
  return std::nullopt;
}

std::optional<Pkey> PkeyTable::lowest_shared(const qos::Ranges& bases,
                                             const PkeyTable& other) const {
  std::optional<Pkey> lowest;
  for (const Pkey pkey : pkeys_) {
    if (bases.contains(base_of(pkey)) && shares(pkey, other))
      lowest = std::min(lowest.value_or(limited(pkey)), limited(pkey));
  }
  return lowest;
}

}  // namespace lanewise::sa
