#include "routing/tables/installed.hpp"

#include <algorithm>

namespace lanewise {
namespace {

// One cache line of a row of `forwarding`.
constexpr SwitchIndex kSwitchesAtOnce = 64;

}  // namespace

std::optional<PathSls> PathSls::by_lid(const Fabric& fabric) {
  PathSls paths{SlSet(1), std::vector<std::uint32_t>(fabric.lid_limit(), kNone), {}};
  std::uint32_t groups = 0;
  for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid) {
    if (fabric.port_with(static_cast<Lid>(lid)) != kNone) paths.group_of[lid] = groups++;
  }
  if (groups > kMostGroups) return std::nullopt;
  paths.sls = Matrix<Sl>(groups, groups, kNoSl);
  return paths;
}

PathSls PathSls::by_switch(const Fabric& fabric, const std::function<Sl(Lid, Lid)>& sl_of) {
  PathSls paths{SlSet(1), std::vector<std::uint32_t>(fabric.lid_limit(), kNone), {}};
  // The last group is for ports that are cabled to each other, with no switch between them.
  std::vector<std::uint32_t> group_on(fabric.switch_count() + 1, kNone);
  std::vector<Lid> samples;
  for (std::size_t number = 0; number < fabric.lid_limit(); ++number) {
    const auto lid = static_cast<Lid>(number);
    if (fabric.port_with(lid) == kNone) continue;
    std::uint32_t& group = group_on[std::min(fabric.switch_of(lid), fabric.switch_count())];
    if (group == kNone) {
      group = static_cast<std::uint32_t>(samples.size());
      samples.push_back(lid);
    }
    paths.group_of[number] = group;
  }
  paths.sls = Matrix<Sl>(samples.size(), samples.size());
  for (std::size_t to = 0; to < samples.size(); ++to) {
    std::ranges::transform(samples, paths.sls[to].begin(),
                           [&](Lid source) { return sl_of(source, samples[to]); });
  }
  return paths;
}

PathSls PathSls::all_on(const Fabric& fabric, Sl sl) {
  return {SlSet(1), std::vector<std::uint32_t>(fabric.lid_limit(), 0), Matrix<Sl>(1, 1, sl)};
}

SlSet PathSls::in_use() const {
  std::uint32_t bits = 0;
  for (const Sl sl : sls.cells()) bits |= 1U << raw(sl);
  return {bits};
}

PathSls PathSls::compacted(const Fabric& fabric) const {
  const auto are_alike = [&](std::uint32_t one, std::uint32_t other) {
    for (std::size_t to = 0; to < group_count(); ++to) {
      if (sls[to][one] != sls[to][other]) return false;
    }
    return std::ranges::equal(sls[one], sls[other]);
  };
  PathSls paths{hints, std::vector<std::uint32_t>(group_of.size(), kNone), {}};
  std::vector<std::uint32_t> kept;  // by new group: an old one
  std::vector<std::uint32_t> renamed(group_count(), kNone);
  std::vector<std::vector<std::uint32_t>> groups_on(fabric.switch_count() + 1);
  for (std::size_t lid = 0; lid < group_of.size(); ++lid) {
    const std::uint32_t old = group_of[lid];
    if (old == kNone) continue;
    if (renamed[old] == kNone) {
      auto& near =
          groups_on[std::min(fabric.switch_of(static_cast<Lid>(lid)), fabric.switch_count())];
      const auto twin =
          std::ranges::find_if(near, [&](std::uint32_t g) { return are_alike(kept[g], old); });
      if (twin != near.end()) {
        renamed[old] = *twin;
      } else {
        near.push_back(renamed[old] = static_cast<std::uint32_t>(kept.size()));
        kept.push_back(old);
      }
    }
    paths.group_of[lid] = renamed[old];
  }
  paths.sls = Matrix<Sl>(kept.size(), kept.size());
  for (std::size_t to = 0; to < kept.size(); ++to) {
    std::ranges::transform(kept, paths.sls[to].begin(),
                           [&](std::uint32_t from) { return sls[kept[to]][from]; });
  }
  return paths;
}

const PathSls* InstalledTables::class_of(Sl hint) const {
  const auto found =
      std::ranges::find_if(classes, [&](const PathSls& paths) { return paths.hints[raw(hint)]; });
  return found == classes.end() ? nullptr : &*found;
}

Matrix<PortNumber> forwarding_of(const Fabric& fabric, std::span<const SwitchTable> tables) {
  Matrix<PortNumber> forwarding(fabric.lid_limit(), fabric.switch_count(), kNoPort);
  for (std::size_t first = 0; first < tables.size(); first += kSwitchesAtOnce) {
    const std::size_t end = std::min(tables.size(), first + kSwitchesAtOnce);
    for (std::size_t lid = 1; lid < fabric.lid_limit(); ++lid) {
      const std::span<PortNumber> row = forwarding[lid];
      for (std::size_t sw = first; sw < end; ++sw) {
        if (lid < tables[sw].size()) row[sw] = tables[sw][lid];
      }
    }
  }
  return forwarding;
}

void for_each_table(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                    const std::function<void(SwitchIndex, SwitchTable)>& take) {
  const std::size_t lids = fabric.lid_limit();
  std::vector<PortNumber> buffer(kSwitchesAtOnce * lids);
  const std::span<PortNumber> tables(buffer);
  for (SwitchIndex first = 0; first < fabric.switch_count(); first += kSwitchesAtOnce) {
    const SwitchIndex count = std::min(kSwitchesAtOnce, fabric.switch_count() - first);
    for (std::size_t lid = 0; lid < lids; ++lid) {
      const auto row = forwarding[lid].subspan(first);
      for (SwitchIndex i = 0; i < count; ++i) tables[i * lids + lid] = row[i];
    }
    for (SwitchIndex i = 0; i < count; ++i) take(first + i, tables.subspan(i * lids, lids));
  }
}

}  // namespace lanewise
