#include "tools/analysis/sa_model.hpp"

#include <fmt/core.h>

#include <set>

#include "qos/parser.hpp"
#include "routing/formats/unreadable.hpp"
#include "routing/verify/judgement.hpp"
#include "sa/offline.hpp"
#include "tools/input/opensm_conf.hpp"
#include "tools/input/partitions.hpp"

namespace lanewise {
namespace {

constexpr Mtu kCommonMtu{4};  // 2,048 bytes: every adapter has it

template <class Number>
std::optional<Number> first_of(const qos::Ranges& ranges) {
  return ranges.empty() ? std::nullopt : std::optional<Number>(ranges.intervals().front().first);
}

sa::PathSl path_sl_in(const InstalledTables& tables) {
  if (tables.classes.empty()) return {};
  return [&tables](Sl hint, Lid source, Lid destination) {
    const PathSls* paths =
        tables.classes_are_by_hint ? tables.class_of(hint) : tables.classes.data();
    const Sl sl = paths == nullptr ? kNoSl : paths->between(source, destination);
    return sl == kNoSl ? hint : sl;
  };
}

}  // namespace

Options plugin_options(const SaSetup& setup) {
  const auto words = setup.options.find("event_plugin_options");
  return parse_options(words == setup.options.end() ? "" : words->second);
}

qos::Roster roster_for(const Fabric& fabric, const SaSetup& setup) {
  std::vector<qos::Partition> partitions;
  for (const auto& from : setup.partitions.empty() ? default_partitions(fabric) : setup.partitions)
    partitions.push_back({Pkey{from.pkey}, from.name, from.sl, from.full, from.limited});
  return qos::roster_of(fabric, std::move(partitions), setup.manager);
}

std::shared_ptr<const qos::Policy> policy_in(const SaSetup& setup) {
  if (!setup.policy) return nullptr;
  return std::make_shared<qos::Policy>(
      or_refuse(qos::parse_policy(setup.policy->text, setup.policy->file), ""));
}

bool has_qos(const Snapshot& snapshot) {
  const OpensmConf conf(snapshot.sa.options, "");
  return conf.flag("qos").value_or(true) ||
         (snapshot.engine + conf.text("routing_engine").value_or("")).contains("lanewise");
}

std::vector<PathProbe> probes_for(const Snapshot& snapshot) {
  std::vector<PathProbe> probes(1);
  if (!has_qos(snapshot)) return probes;
  const auto full = [](std::uint16_t pkey) {
    return static_cast<std::uint16_t>(pkey | kFullMember);
  };
  const auto policy = policy_in(snapshot.sa);
  if (!policy) {
    for (const SaSetup::Partition& partition : snapshot.sa.partitions) {
      // Partitions that were read from the ports have no name, and their SL is not known.
      if (partition.pkey != kPkeyBase && (partition.sl != Sl{0} || partition.name.empty()))
        probes.push_back({.pkey = full(partition.pkey), .hints = 1U << raw(partition.sl)});
    }
    return probes;
  }
  std::set<std::tuple<Sl, std::vector<qos::GroupIndex>, std::vector<qos::GroupIndex>>> known;
  const qos::Roster roster = roster_for(snapshot.fabric, snapshot.sa);
  for (const qos::Rule& rule : policy->rules) {
    const Sl sl = policy->levels[rule.level].sl;
    const PathProbe probe{first_of<std::uint64_t>(rule.service_ids), std::nullopt,
                          first_of<std::uint16_t>(rule.qos_classes), std::nullopt, 1U << raw(sl)};
    if (rule.pkeys.empty() && (probe.service_id || probe.qos_class) &&
        known.emplace(sl, rule.sources, rule.destinations).second)
      probes.push_back(probe);
    // Each partition has other members.
    for (const qos::Partition& partition : roster.partitions) {
      if (rule.pkeys.contains(raw(partition.pkey)))
        probes.emplace_back(probe).pkey = full(raw(partition.pkey));
    }
  }
  return probes;
}

SaModel::SaModel(const Snapshot& snapshot)
    : roster(roster_for(snapshot.fabric, snapshot.sa)), snapshot_(snapshot) {
  const Fabric& fabric = snapshot.fabric;
  const InstalledTables& tables = *snapshot.tables;
  const OpensmConf conf(snapshot.sa.options, "");
  if (!tables.lanes) {
    assumed_lanes_ = assumed_lanes(fabric);
    assumed.emplace_back("no SL2VL tables are given, so SL n rides VL n");
  }
  sa::TableSource source = sa::table_source(fabric, tables.forwarding, lanes(), kCommonMtu);
  if (snapshot.mtus.empty()) {
    assumed.emplace_back("no MTUs are given, so every port has 2048 bytes");
  } else {
    source.limits = [&snapshot, usual = source.limits](PortIndex port) {
      return sa::PortLimits{Mtu{snapshot.mtus[port]}, usual(port).rate};
    };
  }
  if (snapshot.sa.partitions.empty())
    assumed.emplace_back("no partitions are given, so all are full members of the default one");
  if (!has_qos(snapshot)) {
    for (qos::Partition& partition : roster.partitions) partition.sl = Sl{0};
    if (snapshot.sa.policy)
      assumed.emplace_back("qos is not TRUE in opensm.conf, so the policy has no effect");
  } else if (const auto policy = policy_in(snapshot.sa)) {
    resolver.policy = std::make_shared<qos::BoundPolicy>(policy, roster);
  } else if (snapshot.sa.options.empty()) {
    assumed.emplace_back("no policy is given (--config), so there is none");
  }
  resolver.tables = std::make_shared<sa::PathTables>(fabric, source);
  resolver.directory = std::make_shared<sa::Directory>(
      roster, sa::traits_by_partitions(roster, sa::kLinkLocalPrefix),
      conf.flag("allow_both_pkeys").value_or(false));
  resolver.path_sl = path_sl_in(tables);
  sa::Settings& settings = resolver.settings;
  const Options options = plugin_options(snapshot.sa);
  settings.sl_conflict = options.sl_conflict;
  settings.match_pkey = options.match_pkey;
  if (const auto timeout = conf.number("subnet_timeout", raw(kLongestLife)))
    settings.subnet_timeout = static_cast<PacketLife>(*timeout);
  settings.original_rates_only = conf.flag("use_original_extended_sa_rates_only").value_or(false);
}

const LaneTables& SaModel::lanes() const {
  return snapshot_.tables->lanes ? *snapshot_.tables->lanes : assumed_lanes_;
}

std::optional<sa::Path> SaModel::plain_answer(Lid source, Lid destination) const {
  const InstalledTables& tables = *snapshot_.tables;
  const bool was_refused = !tables.classes_are_by_hint && !tables.classes.empty() &&
                           tables.classes.front().between(source, destination) == kNoSl;
  if (was_refused ||
      !resolver.directory->see_each_other(endpoint(source).end, endpoint(destination).end))
    return std::nullopt;
  const sa::Resolution found = resolver.resolve({}, endpoint(source), endpoint(destination));
  return found.refusal ? std::nullopt : std::optional(found.path);
}

PathSls SaModel::plain_answers() const {
  const Fabric& fabric = snapshot_.fabric;
  if (!snapshot_.tables->classes_are_by_hint) return snapshot_.tables->classes.front();
  std::optional<PathSls> paths = PathSls::by_lid(fabric);
  if (!paths) {
    refuse_input({"DMP002",
                  fmt::format("answers are listed for at most {} LIDs", PathSls::kMostGroups),
                  "use two of the plugin's snapshots"});
  }
  std::vector<Lid> lids;
  for (const qos::End& end : roster.ends) {
    for (unsigned offset = 0; offset < end.address.lid_count(); ++offset)
      lids.push_back(end.address.lid_at(offset));
  }
  for (const Lid destination : lids) {
    for (const Lid source : lids) {
      if (const auto path = plain_answer(source, destination))
        paths->set(source, destination, path->sl);
    }
  }
  return paths->compacted(fabric);
}

}  // namespace lanewise
