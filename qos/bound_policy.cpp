#include "qos/bound_policy.hpp"

#include <fmt/core.h>

namespace lanewise::qos {
namespace {

void warn_of_pkeys(const Rule& rule, const Roster& roster, Findings& warnings) {
  if (rule.pkeys.empty()) return;
  bool names_any = false;
  const Partition* lonely = nullptr;
  for (const Partition& partition : roster.partitions) {
    if (!rule.pkeys.contains(raw(partition.pkey))) continue;
    names_any = true;
    if (rule.is_ipoib && partition.full.size() < 2) lonely = &partition;
  }
  if (!names_any) {
    warnings.add(rule.at, "QOS024", "no partition has a pkey of this rule",
                 "check it against the partition file");
  } else if (lonely != nullptr) {
    warnings.add(
        rule.at, "QOS024",
        fmt::format("IPoIB partition {:#06x} has fewer than two full members in the fabric",
                    raw(lonely->pkey)),
        "the rule stays in force; see whether a host is down");
  }
}

void warn_of_hidden_sls(const Policy& policy, const Roster& roster, Findings& warnings) {
  const Level& fallback = policy.levels[policy.default_level];
  for (const Partition& partition : roster.partitions) {
    if (partition.sl == Sl{0} || partition.sl == fallback.sl) continue;
    warnings.add(fallback.at, "QOS025",
                 fmt::format("the default level's SL {} hides SL {} of partition {} ({:#06x})",
                             raw(fallback.sl), raw(partition.sl), in_quotes(partition.name),
                             raw(partition.pkey)),
                 "a rule for that pkey gives it an SL, where the query names the pkey or "
                 "lanewise.match_pkey=answered is set");
  }
}

void warn_of_path_bits(const Policy& policy, const Roster& roster, Findings& warnings) {
  unsigned most_lids = 0;
  for (const End& end : roster.ends) most_lids = std::max(most_lids, end.address.lid_count());
  for (const Level& level : policy.levels) {
    if (!level.path_bits.empty() && level.path_bits.intervals().front().first >= most_lids)
      warnings.add(level.at, "QOS026",
                   fmt::format("the path-bits of {} have no effect, as no port has such a LID",
                               in_quotes(level.name)),
                   "raise lmc, or lower them");
  }
}

}  // namespace

BoundPolicy::BoundPolicy(std::shared_ptr<const Policy> policy, const Roster& roster,
                         std::size_t most_warnings)
    : policy_(std::move(policy)),
      warnings_(policy_->file, most_warnings),
      members_(members_of(*policy_, roster, warnings_)),
      finder_(*policy_, members_, roster.ends.size()) {
  for (const Level& level : policy_->levels) levels_name_pkeys_ |= !level.pkeys.empty();
  for (const Rule& rule : policy_->rules) warn_of_pkeys(rule, roster, warnings_);
  warn_of_hidden_sls(*policy_, roster, warnings_);
  warn_of_path_bits(*policy_, roster, warnings_);
}

std::optional<RuleField> BoundPolicy::mismatch(RuleIndex rule, const Traits& traits) const {
  const auto lacks = [&](const std::vector<GroupIndex>& groups, EndIndex end) {
    return !groups.empty() && std::ranges::none_of(groups, [&](GroupIndex group) {
      return std::ranges::binary_search(members_[group], end);
    });
  };
  const auto misses = [](const Ranges& ranges, bool is_given, std::uint64_t number) {
    return !ranges.empty() && !(is_given && ranges.contains(number));
  };
  const Rule& fields = policy_->rules[rule];
  if (lacks(fields.sources, traits.source)) return RuleField::source;
  if (lacks(fields.destinations, traits.destination)) return RuleField::destination;
  if (misses(fields.qos_classes, traits.qos_class.has_value(), traits.qos_class.value_or(0)))
    return RuleField::qos_class;
  if (misses(fields.service_ids, traits.service_id.has_value(), traits.service_id.value_or(0)))
    return RuleField::service_id;
  if (misses(fields.pkeys, traits.pkey.has_value(), base_of(traits.pkey.value_or(Pkey{}))))
    return RuleField::pkey;
  return std::nullopt;
}

}  // namespace lanewise::qos
