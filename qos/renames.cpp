#include "qos/renames.hpp"

#include <fmt/format.h>

#include <set>

namespace lanewise::qos {
namespace {

using Levels = std::set<LevelIndex>;

// For each of `ends`, which ascend: the levels of the rules that name it.
std::vector<Levels> levels_of(const Policy& policy, const Members& members,
                              std::span<const EndIndex> ends) {
  std::vector<Levels> of_group(members.size());
  for (const Rule& rule : policy.rules) {
    for (const GroupIndex group : rule.sources) of_group[group].insert(rule.level);
    for (const GroupIndex group : rule.destinations) of_group[group].insert(rule.level);
  }
  std::vector<Levels> levels(ends.size());
  for (GroupIndex group = 0; group < members.size(); ++group) {
    for (const EndIndex member : members[group]) {
      const auto found = std::ranges::lower_bound(ends, member);
      if (found != ends.end() && *found == member)
        levels[found - ends.begin()].insert(of_group[group].begin(), of_group[group].end());
    }
  }
  for (Levels& some : levels) {
    if (some.empty()) some.insert(policy.default_level);
  }
  return levels;
}

std::string names_of(const Policy& policy, const Levels& levels) {
  std::vector<std::string> names;
  for (const LevelIndex level : levels) names.push_back(in_quotes(policy.levels[level].name));
  return fmt::to_string(fmt::join(names, " and "));
}

}  // namespace

Diagnostics NameHistory::update(const Roster& roster, const BoundPolicy* policy) {
  std::vector<EndIndex> renamed;
  std::vector<std::string> old_names;
  for (EndIndex index = 0; index < roster.ends.size(); ++index) {
    const End& end = roster.ends[index];
    const auto known = name_of_node_.find(end.node);
    if (known == name_of_node_.end() || known->second == end.name) continue;
    renamed.push_back(index);
    old_names.push_back(known->second);
  }
  for (const End& end : roster.ends) name_of_node_[end.node] = end.name;
  if (policy == nullptr || renamed.empty()) return {};

  Roster earlier = roster;
  for (std::size_t i = 0; i < renamed.size(); ++i) earlier.ends[renamed[i]].name = old_names[i];
  const Policy& rules = policy->policy();
  Findings unheard(rules.file, 0);
  const auto before = levels_of(rules, members_of(rules, earlier, unheard), renamed);
  const auto after = levels_of(rules, policy->members(), renamed);
  Diagnostics moves;
  for (std::size_t i = 0; i < renamed.size(); ++i) {
    if (before[i] == after[i]) continue;
    const End& end = roster.ends[renamed[i]];
    moves.push_back(
        {"QOS027",
         fmt::format("{} is now called {}, which moves its port {} from level {} to {}",
                     in_quotes(old_names[i]), in_quotes(end.name), end.number,
                     names_of(rules, before[i]), names_of(rules, after[i])),
         "open connections keep their SL; if this is not meant, use a pattern or pin the name",
         rules.file});
  }
  return moves;
}

}  // namespace lanewise::qos
