#include "qos/members.hpp"

#include "qos/name_index.hpp"
#include "qos/nearest.hpp"

namespace lanewise::qos {
namespace {

using Ends = std::vector<EndIndex>;

void add_by_guid(const Ranges& guids, const Roster& roster, Ends& ends) {
  const auto guid_of = [](const End& end) { return raw(end.address.guid); };
  for (const auto [first, last] : guids.intervals()) {
    for (auto end = std::ranges::lower_bound(roster.ends, first, {}, guid_of);
         end != roster.ends.end() && guid_of(*end) <= last; ++end)
      ends.push_back(end - roster.ends.begin());
  }
}

void add_by_type(const Group& group, const Roster& roster, Ends& ends) {
  if (!group.hosts && !group.switches && !group.routers && !group.self) return;
  for (EndIndex index = 0; index < roster.ends.size(); ++index) {
    const End& end = roster.ends[index];
    if ((group.hosts && end.kind == NodeKind::host) ||
        (group.switches && end.kind == NodeKind::switch_node) ||
        (group.routers && end.kind == NodeKind::router) ||
        (group.self && end.address.guid == roster.manager))
      ends.push_back(index);
  }
}

void add_by_partition(const Group& group, const Roster& roster, Ends& ends) {
  for (const Partition& partition : roster.partitions) {
    if (!group.pkeys.contains(raw(partition.pkey)) &&
        !std::ranges::contains(group.partitions, partition.name, &PartitionName::name))
      continue;
    for (const auto* guids : {&partition.full, &partition.limited}) {
      for (const Guid guid : *guids) {
        if (const EndIndex end = roster.find(guid); end != kNone) ends.push_back(end);
      }
    }
  }
}

void warn_of_unknown_partitions(const Group& group, const Roster& roster, Findings& warnings) {
  for (const auto& [name, at] : group.partitions) {
    std::vector<std::string_view> known(roster.partitions.size());
    std::ranges::transform(roster.partitions, known.begin(), &Partition::name);
    if (!std::ranges::contains(known, name))
      warnings.add(at, "QOS024", "no partition " + in_quotes(name),
                   suggestion(name, known, "define it in the partition file"));
  }
}

}  // namespace

Members members_of(const Policy& policy, const Roster& roster, Findings& warnings) {
  std::optional<NameIndex> names;
  Members members;
  for (const Group& group : policy.groups) {
    Ends& ends = members.emplace_back();
    add_by_guid(group.guids, roster, ends);
    add_by_type(group, roster, ends);
    add_by_partition(group, roster, ends);
    warn_of_unknown_partitions(group, roster, warnings);
    for (const PortName& name : group.port_names) {
      if (!names) names.emplace(roster, warnings);
      const Ends named = names->find(name);
      ends.insert(ends.end(), named.begin(), named.end());
    }
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  }
  return members;
}

}  // namespace lanewise::qos
