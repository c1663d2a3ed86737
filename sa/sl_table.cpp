#include "sa/sl_table.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace lanewise::sa {
namespace {

// Fills `place_of`, which is by LID, and gives one LID for each place.
std::vector<Lid> samples(const Fabric& fabric, SlTable::Grain grain,
                         std::vector<std::uint16_t>& place_of) {
  std::vector<Lid> lids;
  std::map<std::uint32_t, std::uint16_t> known;
  place_of.resize(fabric.lid_limit());
  for (std::uint32_t number = 0; number < place_of.size(); ++number) {
    const auto lid = static_cast<Lid>(number);
    if (fabric.port_with(lid) == kNone) continue;
    std::uint32_t key = grain == SlTable::Grain::lid ? number : 0;
    if (grain == SlTable::Grain::switch_node) key = fabric.switch_of(lid);
    const auto [entry, is_new] = known.try_emplace(key, lids.size());
    if (is_new) lids.push_back(lid);
    place_of[number] = entry->second;
    // A host speaks for its switch, as not every engine cares for a switch's own LID.
    if (fabric.port(fabric.port_with(lid)).number != 0) lids[entry->second] = lid;
  }
  return lids;
}

}  // namespace

std::optional<SlTable> SlTable::copy(const Fabric& fabric, Grain sources, Grain destinations,
                                     const Probe& probe) {
  SlTable table;
  const std::vector<Lid> rows = samples(fabric, sources, table.row_of_);
  const std::vector<Lid> columns = samples(fabric, destinations, table.column_of_);
  table.cells_ = {rows.size(), columns.size()};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const ByHint answer = probe(rows[row], columns[column]);
      const std::size_t index = std::ranges::find(table.answers_, answer) - table.answers_.begin();
      if (index > std::numeric_limits<std::uint8_t>::max()) return std::nullopt;
      if (index == table.answers_.size()) table.answers_.push_back(answer);
      table.cells_[row][column] = index;
    }
  }
  return table;
}

bool SlTable::differs_by_direction(const Fabric& fabric) const {
  std::vector<Lid> hosts;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    if (!fabric.hosts_on(sw).empty())
      hosts.push_back(fabric.port(fabric.hosts_on(sw)[0]).address.lid);
  }
  return std::ranges::any_of(hosts, [&](Lid a) {
    return std::ranges::any_of(hosts,
                               [&](Lid b) { return path_sl(Sl{0}, a, b) != path_sl(Sl{0}, b, a); });
  });
}

std::optional<std::pair<Sl, Sl>> SlTable::merged(SlSet hints) const {
  for (std::uint8_t a = 0; a < kSlCount; ++a) {
    for (std::uint8_t b = a + 1; b < kSlCount; ++b) {
      if (hints[a] && hints[b] &&
          std::ranges::any_of(answers_, [&](const ByHint& sls) { return sls[a] == sls[b]; }))
        return std::pair(Sl{a}, Sl{b});
    }
  }
  return std::nullopt;
}

}  // namespace lanewise::sa
