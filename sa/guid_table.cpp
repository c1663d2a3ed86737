#include "sa/guid_table.hpp"

#include <bit>

namespace lanewise::sa {
namespace {

std::uint64_t rank_of(const GuidTable::Entry& entry) { return stock_rank(entry.guid); }

}  // namespace

std::uint64_t stock_rank(Guid guid) { return std::byteswap(raw(guid)); }

GuidTable::GuidTable(const qos::Roster& roster, std::span<const Alias> aliases) {
  for (qos::EndIndex end = 0; end < roster.ends.size(); ++end)
    entries_.push_back({roster.ends[end].address.guid, end});
  for (const auto& [guid, port] : aliases) {
    if (const qos::EndIndex end = roster.find(port); end != kNone && guid != port)
      entries_.push_back({guid, end});
  }
  std::ranges::stable_sort(entries_, {}, rank_of);
  for (const Entry& entry : entries_) by_guid_.emplace(entry.guid, entry);
  by_end_ = entries_;
  std::ranges::stable_sort(by_end_, {}, &Entry::end);
}

std::span<const GuidTable::Entry> GuidTable::with(Guid guid) const {
  const auto found = by_guid_.find(guid);
  return found == by_guid_.end() ? std::span<const Entry>() : std::span(&found->second, 1);
}

std::span<const GuidTable::Entry> GuidTable::of(qos::EndIndex end) const {
  return std::ranges::equal_range(by_end_, end, {}, &Entry::end);
}

}  // namespace lanewise::sa
