#include "tools/analysis/level_lanes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "routing/lanes/arbitration.hpp"
#include "routing/tables/lane_collector.hpp"
#include "routing/verify/lane_check.hpp"
#include "tools/analysis/lane_sets.hpp"

namespace lanewise {
namespace {

using Levels = std::vector<const qos::Level*>;

// The first level of each SL that a query can get.
Levels levels_in_use(const qos::Policy& policy) {
  Levels levels{&policy.levels[policy.default_level]};
  for (const qos::Rule& rule : policy.rules) {
    const qos::Level& level = policy.levels[rule.level];
    if (!std::ranges::contains(levels, level.sl, &qos::Level::sl)) levels.push_back(&level);
  }
  return levels;
}

std::string named(const qos::Level& level) {
  const std::string sl = fmt::format("SL {}", raw(level.sl));
  return level.name == sl ? sl : fmt::format("level {} ({})", in_quotes(level.name), sl);
}

SlSet sls_of(const qos::Level& level, const InstalledTables& tables) {
  const PathSls* paths = tables.classes_are_by_hint ? tables.class_of(level.sl) : nullptr;
  return paths == nullptr ? SlSet().set(raw(level.sl)) : paths->in_use();
}

// The maps of the cables between switches or, if there is none, of all ports of switches.
std::set<SlToVl> shared_maps(const Fabric& fabric, const LaneTables& lanes) {
  std::array<std::set<SlToVl>, 2> maps;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (const auto& [in, out] : turns_in(fabric, sw)) {
      if (in != out && fabric.port(out).number != 0)
        maps.at(fabric.is_trunk(out) ? 1 : 0).insert(lanes.sl_to_vl(in, out));
    }
  }
  return maps[1].empty() ? maps[0] : maps[1];
}

Vl folded(Vl vl, unsigned vls) { return vl == kDropVl ? vl : fold(vl, vls); }

bool has_weight(std::span<const ArbitrationEntry> table, Vl vl, unsigned vls) {
  return std::ranges::any_of(table, [&](const ArbitrationEntry& entry) {
    return folded(entry.vl, vls) == vl && entry.weight > 0;
  });
}

// One kind of port, as it is configured.
struct Setting {
  std::string ports;
  PortConfig config;
  std::uint64_t high_limit = 0;
};

std::optional<Diagnostic> starvation(const qos::Level& level, const Levels& all,
                                     const Setting& setting, unsigned vls) {
  constexpr std::uint64_t kUnlimited = 255;
  const auto vl_of = [&](const qos::Level* each) {
    return folded(setting.config.sl_to_vl[raw(each->sl)], vls);
  };
  const Arbitration& arbitration = setting.config.arbitration;
  const auto is_high = [&](const qos::Level* each) {
    return has_weight(arbitration.high, vl_of(each), vls);
  };
  const Vl vl = vl_of(&level);
  if (vl == kDropVl) {
    return {{"LNT003",
             fmt::format("{} is mapped to VL15 on {}, which drops it", named(level), setting.ports),
             "map it to a data VL; only lanewise-lash serves it on other SLs instead"}};
  }
  if (vls == 1 || is_high(&level)) return std::nullopt;
  if (!has_weight(arbitration.low, vl, vls)) {
    return {{"LNT004",
             fmt::format("{} is on VL{}, which has no arbitration weight on {}", named(level),
                         raw(vl), setting.ports),
             "give it weight; Lanewise's engines give it the least, and under others it starves"}};
  }
  const auto rival = std::ranges::find_if(all, is_high);
  if (setting.high_limit != kUnlimited || rival == all.end()) return std::nullopt;
  return {{"LNT005",
           fmt::format(
               "{} waits for as long as {} has anything to send on {}, where the high limit is 255",
               named(level), named(**rival), setting.ports),
           "set a lower limit, unless strict priority is what you want"}};
}

std::vector<Setting> settings_of(const qos::Policy& policy, const OpensmConf& conf) {
  const LaneConfig lanes = conf.lanes();
  const auto high_limit = [&](const std::string& prefix) {
    // `opensm -c` writes -1 for a limit that is not set.
    for (const std::string& key : {prefix + "high_limit", std::string("qos_high_limit")}) {
      if (conf.text(key).value_or("-1") != "-1") return conf.number(key, UINT8_MAX).value_or(0);
    }
    return std::uint64_t{0};
  };
  const Setting switches{"switch ports", lanes.switch_ports, high_limit("qos_swe_")};
  std::vector<Setting> settings{switches, {"host ports", lanes.hosts, high_limit("qos_ca_")}};
  for (const qos::VlarbScope& scope : policy.vlarb_scopes) {
    Setting& setting = settings.emplace_back(switches);
    setting.ports = fmt::format("the ports of the vlarb-scope on line {}", scope.at.line);
    if (scope.high) setting.config.arbitration.high = *scope.high;
    if (scope.low) setting.config.arbitration.low = *scope.low;
    if (scope.high_limit) setting.high_limit = *scope.high_limit;
  }
  for (const qos::Sl2VlScope& scope : policy.sl2vl_scopes) {
    Setting& setting = settings.emplace_back(switches);
    setting.ports = fmt::format("the ports of the sl2vl-scope on line {}", scope.at.line);
    setting.config.sl_to_vl = scope.table;
  }
  return settings;
}

}  // namespace

Diagnostics collapsed_levels(const qos::Policy& policy, const Snapshot& snapshot) {
  const InstalledTables& tables = *snapshot.tables;
  if (!tables.lanes) return {};
  const std::set<SlToVl> maps = shared_maps(snapshot.fabric, *tables.lanes);
  const Levels levels = levels_in_use(policy);
  std::vector<SlSet> sls;
  for (const qos::Level* level : levels) sls.push_back(sls_of(*level, tables));
  const auto shared_vls = [&](std::size_t one, std::size_t other) {
    VlSet shared;
    for (const SlToVl& map : maps) {
      std::array<VlSet, 2> used;
      for (const unsigned sl : members_of(sls[one])) used[0].set(raw(map[sl]));
      for (const unsigned sl : members_of(sls[other])) used[1].set(raw(map[sl]));
      shared |= used[0] & used[1];
    }
    return shared.reset(raw(kDropVl));
  };
  Diagnostics found;
  for (std::size_t later = 1; later < levels.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const VlSet shared = shared_vls(earlier, later);
      if (shared.none()) continue;
      const bool is_same = sls[earlier] == sls[later];
      found.push_back(
          {"LNT002",
           fmt::format("{} and {} {}, so neither is shielded from the other", named(*levels[later]),
                       named(*levels[earlier]),
                       is_same ? "get the same SLs from the engine" : "share VL " + listed(shared)),
           is_same
               ? "use SLs that the engine tells apart: a torus heeds only whether an SL is below 8"
               : "map them to different VLs in qos_sl2vl, allow more VLs, or use fewer levels",
           policy.where(levels[later]->at)});
      break;
    }
  }
  return found;
}

Diagnostics starved_levels(const qos::Policy& policy, const OpensmConf& conf, unsigned vls) {
  const Levels levels = levels_in_use(policy);
  const std::vector<Setting> settings = settings_of(policy, conf);
  Diagnostics found;
  for (const qos::Level* level : levels) {
    std::set<std::string> codes;
    for (const Setting& setting : settings) {
      auto problem = starvation(*level, levels, setting, vls);
      if (!problem || !codes.insert(problem->code).second) continue;
      problem->where = policy.where(level->at);
      found.push_back(std::move(*problem));
    }
  }
  return found;
}

Diagnostics starved_levels(const qos::Policy& policy, const Snapshot& snapshot) {
  const Fabric& fabric = snapshot.fabric;
  const InstalledTables& tables = *snapshot.tables;
  if (!tables.lanes) return {};
  LaneCheck check(fabric, *tables.lanes);
  Diagnostics found;
  for (const qos::Level* level : levels_in_use(policy)) {
    const SlSet sls = sls_of(*level, tables);
    Result<void> carried;
    for (std::uint32_t node = 0; carried && node < fabric.nodes().size(); ++node) {
      for (const auto& [in, out] : turns_in(fabric, node)) {
        const bool is_taken = in != out || node >= fabric.switch_count();
        if (carried && is_taken) carried = check(out, tables.lanes->inlet_of[in], sls);
      }
    }
    if (carried) continue;
    const Diagnostic& finding = carried.error().front();
    found.push_back({finding.code == "VER005" ? "LNT003" : "LNT004",
                     fmt::format("{}: {}", named(*level), finding.message),
                     "check qos_sl2vl, qos_vlarb_low and qos-setup, and that qos is TRUE",
                     policy.where(level->at)});
  }
  return found;
}

InstalledTables configured_tables(const Fabric& fabric, const OpensmConf& conf, unsigned vls) {
  SlToVl map = conf.lanes().switch_ports.sl_to_vl;
  for (Vl& vl : map) vl = folded(vl, vls);
  InstalledTables tables;
  tables.lanes = {1,
                  {{{map}, {}}},
                  std::vector<Inlet>(fabric.ports().size()),
                  std::vector<std::uint16_t>(fabric.ports().size())};
  return tables;
}

}  // namespace lanewise
