#include "sa/directory.hpp"

#include <map>

namespace lanewise::sa {

Directory::Directory(const qos::Roster& roster,
                     const std::function<EndTraits(const qos::End&)>& traits_of,
                     bool allows_both_pkeys)
    : sl_by_pkey_(kPkeyBase + 1) {
  std::map<PkeyTable, std::uint32_t> known;
  for (const qos::End& end : roster.ends) {
    EndTraits traits = traits_of(end);
    const auto [table, is_new] =
        known.try_emplace({std::move(traits.pkeys), allows_both_pkeys}, known.size());
    if (is_new) pkey_tables_.push_back(table->first);

    const std::uint16_t count = end.address.lid_count();
    const std::size_t first = raw(end.address.lid);
    by_lid_.resize(std::max(by_lid_.size(), first + count), kNone);
    std::fill_n(&by_lid_[first], count, entries_.size());
    entries_.push_back({end.port, table->second, end.address.lid, count, traits.rates,
                        traits.prefers_1k_mtu, traits.prefix});
  }
  for (const qos::Partition& partition : roster.partitions)
    sl_by_pkey_[base_of(partition.pkey)] = partition.sl;
}

}  // namespace lanewise::sa
