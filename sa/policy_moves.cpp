#include "sa/policy_moves.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

namespace lanewise::sa {
namespace {

using qos::BoundPolicy;
using qos::Rule;

// These keep the work, which delays the next sweep, well under a second.
constexpr std::size_t kMostTries = std::size_t{1} << 21;
constexpr std::size_t kMostListed = 50'000;

std::span<const Rule> rules_of(const BoundPolicy* policy) {
  return policy != nullptr ? policy->policy().rules : std::span<const Rule>();
}

bool are_alike(const BoundPolicy& one, const Rule& a, const BoundPolicy& other, const Rule& b) {
  const auto same_ports = [&](qos::GroupIndex x, qos::GroupIndex y) {
    return one.members()[x] == other.members()[y];
  };
  return one.policy().levels[a.level].sl == other.policy().levels[b.level].sl &&
         std::tie(a.qos_classes, a.service_ids, a.pkeys) ==
             std::tie(b.qos_classes, b.service_ids, b.pkeys) &&
         std::ranges::equal(a.sources, b.sources, same_ports) &&
         std::ranges::equal(a.destinations, b.destinations, same_ports);
}

std::vector<Demands> samples_of(const Rule& rule) {
  Demands base;
  if (!rule.qos_classes.empty()) base.qos_class = rule.qos_classes.intervals()[0].first;
  if (!rule.service_ids.empty()) base.service_id = rule.service_ids.intervals()[0].first;
  if (!rule.pkeys.empty()) base.pkey = static_cast<Pkey>(rule.pkeys.intervals()[0].first);
  std::vector<Demands> samples{base};
  for (const qos::Interval& range : rule.qos_classes.intervals())
    samples.emplace_back(base).qos_class = range.first;
  for (const qos::Interval& range : rule.service_ids.intervals())
    samples.emplace_back(base).service_id = range.first;
  for (const qos::Interval& range : rule.pkeys.intervals())
    samples.emplace_back(base).pkey = static_cast<Pkey>(range.first);
  return samples;
}

class Comparison {
 public:
  Comparison(const Resolver& before, const Resolver& after) : before_(before), after_(after) {}

  PolicyMoves run(std::size_t end_count) {
    sort_ports(end_count);
    const BoundPolicy* old_policy = before_.policy.get();
    const BoundPolicy* new_policy = after_.policy.get();
    // Only a query that meets a rule between the parts that stayed can end up elsewhere.
    auto old_rules = rules_of(old_policy);
    auto new_rules = rules_of(new_policy);
    const auto stayed = [&](const Rule& a, const Rule& b) {
      return are_alike(*old_policy, a, *new_policy, b);
    };
    while (!old_rules.empty() && !new_rules.empty() &&
           stayed(old_rules.front(), new_rules.front())) {
      old_rules = old_rules.subspan(1);
      new_rules = new_rules.subspan(1);
    }
    while (!old_rules.empty() && !new_rules.empty() && stayed(old_rules.back(), new_rules.back())) {
      old_rules = old_rules.first(old_rules.size() - 1);
      new_rules = new_rules.first(new_rules.size() - 1);
    }
    if (old_policy == nullptr || new_policy == nullptr ||
        old_policy->level_of(kNone).sl != new_policy->level_of(kNone).sl)
      try_rule(nullptr, {});
    for (const Rule& rule : old_rules) try_rule(old_policy, rule);
    for (const Rule& rule : new_rules) try_rule(new_policy, rule);
    count_pairs();
    return std::move(result_);
  }

 private:
  void sort_ports(std::size_t end_count) {
    std::vector<std::vector<std::uint32_t>> marks(end_count);
    for (EndIndex end = 0; end < end_count; ++end)
      marks[end] = {(*after_.directory)[end].pkey_table};
    std::uint32_t mark = 0;
    for (const BoundPolicy* policy : {before_.policy.get(), after_.policy.get()}) {
      if (policy == nullptr) continue;
      for (const std::vector<EndIndex>& members : policy->members()) {
        for (const EndIndex end : members) marks[end].push_back(mark);
        ++mark;
      }
    }
    std::map<std::vector<std::uint32_t>, std::uint32_t> known;
    for (EndIndex end = 0; end < end_count; ++end) {
      set_of_.push_back(known.try_emplace(std::move(marks[end]), known.size()).first->second);
      result_.port_sets.resize(known.size());
      result_.port_sets[set_of_.back()].push_back(end);
    }
  }

  [[nodiscard]] std::set<std::uint32_t> sets_in(const BoundPolicy* policy,
                                                const std::vector<qos::GroupIndex>& groups) const {
    if (groups.empty()) return {set_of_.begin(), set_of_.end()};
    std::set<std::uint32_t> sets;
    for (const qos::GroupIndex group : groups) {
      for (const EndIndex end : policy->members()[group]) sets.insert(set_of_[end]);
    }
    return sets;
  }

  void try_rule(const BoundPolicy* policy, const Rule& rule) {
    if (!result_.is_complete) return;
    const auto sources = sets_in(policy, rule.sources);
    const auto destinations = sets_in(policy, rule.destinations);
    tries_ += rule.sources.empty() || rule.destinations.empty() ? set_of_.size() / 16 : 0;
    for (const Demands& demands : samples_of(rule)) {
      for (const std::uint32_t from : sources) {
        tries_ += destinations.size();
        result_.is_complete = tries_ <= kMostTries;
        if (!result_.is_complete) return;
        for (const std::uint32_t to : destinations) try_pair(from, to, demands);
      }
    }
  }

  void try_pair(std::uint32_t from, std::uint32_t to, const Demands& demands) {
    const std::vector<EndIndex>& sources = result_.port_sets[from];
    const std::vector<EndIndex>& destinations = result_.port_sets[to];
    const Endpoint source{sources.front(), (*after_.directory)[sources.front()].lid};
    const Endpoint destination{destinations.back(), (*after_.directory)[destinations.back()].lid};
    const auto was = before_.hint_for(demands, source, destination);
    const auto is = after_.hint_for(demands, source, destination);
    if (!was || !is ||
        after_.sl_for(*was, source.lid, destination.lid) ==
            after_.sl_for(*is, source.lid, destination.lid))
      return;
    moved_.emplace_back(from, to);
    if (result_.moves.size() < kMostListed &&
        listed_.emplace(from, to, demands.qos_class, demands.service_id, demands.pkey).second)
      result_.moves.push_back({from, to, demands, *was, *is});
  }

  void count_pairs() {
    std::ranges::stable_sort(moved_);  // quick on the long runs that are in order
    moved_.erase(std::unique(moved_.begin(), moved_.end()), moved_.end());
    for (const auto& [from, to] : moved_)
      result_.port_pairs +=
          result_.port_sets[from].size() * (result_.port_sets[to].size() - (from == to ? 1 : 0));
  }

  const Resolver& before_;
  const Resolver& after_;
  std::vector<std::uint32_t> set_of_;  // by end port
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::optional<std::uint16_t>,
                      std::optional<std::uint64_t>, std::optional<Pkey>>>
      listed_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> moved_;
  std::size_t tries_ = 0;
  PolicyMoves result_;
};

}  // namespace

PolicyMoves policy_moves(const Resolver& before, const Resolver& after, const qos::Roster& roster) {
  return Comparison(before, after).run(roster.ends.size());
}

std::string describe(const PolicyMoves& moves, const qos::Roster& roster) {
  std::string text = "# An edit of the QoS policy has moved these paths to another class.\n";
  if (!moves.is_complete || moves.moves.size() == kMostListed)
    text += "# There may be more: the list has reached its limit.\n";
  std::set<std::uint32_t> named;
  for (const auto& [from, to, demands, old_hint, new_hint] : moves.moves) {
    named.insert({from, to});
    text += fmt::format("from set {} to set {}", from, to);
    if (demands.service_id) text += fmt::format(", service-id {:#x}", *demands.service_id);
    if (demands.qos_class) text += fmt::format(", qos-class {}", *demands.qos_class);
    if (demands.pkey) text += fmt::format(", pkey {:#x}", raw(*demands.pkey));
    text += fmt::format(": class {} to class {}\n", raw(old_hint), raw(new_hint));
  }
  for (const std::uint32_t set : named) {
    for (const EndIndex index : moves.port_sets[set]) {
      const qos::End& end = roster.ends[index];
      text += fmt::format("set {} has {:#018x} {}[{}]\n", set, raw(end.address.guid),
                          in_quotes(end.name), end.number);
    }
  }
  return text;
}

}  // namespace lanewise::sa
