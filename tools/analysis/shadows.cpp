#include "tools/analysis/shadows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "qos/rule_finder.hpp"

namespace lanewise {
namespace {

using qos::Interval;
using qos::Ranges;
using qos::RuleIndex;
using Rules = std::vector<RuleIndex>;

// What a rule accepts in each field. An empty one accepts everything, and also a query that lacks
// the field, which no list of numbers does.
using Box = std::array<Ranges, qos::kRuleFields>;

// Numbers for what groups are made of, such that equal things get equal numbers.
class Atoms {
 public:
  explicit Atoms(const qos::Policy& policy) {
    for (const qos::Group& group : policy.groups) {
      for (const Interval& guids : group.guids.intervals())
        edges_.insert(edges_.end(), {guids.first, guids.last});
    }
    std::ranges::sort(edges_);
    edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
    // The numbers between two edges get one of their own, if there are any.
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      if (i > 0 && edges_[i] - edges_[i - 1] > 1) ++next_;
      numbers_.push_back(next_++);
    }
  }

  std::vector<Interval> of(const qos::Group& group) {
    std::vector<Interval> atoms;
    for (const Interval& guids : group.guids.intervals())
      atoms.push_back({number_of(guids.first), number_of(guids.last)});
    for (const Interval& pkeys : group.pkeys.intervals())
      atoms.push_back({pkeys.first + kPkeys, pkeys.last + kPkeys});
    const auto add = [&](const std::string& text) {
      const std::uint64_t atom = words_.try_emplace(text, next_ + words_.size()).first->second;
      atoms.push_back({atom, atom});
    };
    for (const qos::PortName& name : group.port_names)
      add(fmt::format("port {} {}", name.port.value_or(0), name.pattern));
    for (const qos::PartitionName& partition : group.partitions) add("partition " + partition.name);
    if (group.hosts) add("hosts");
    if (group.switches) add("switches");
    if (group.routers) add("routers");
    if (group.self) add("self");
    return atoms;
  }

 private:
  static constexpr std::uint64_t kPkeys = std::uint64_t{1} << 62U;

  [[nodiscard]] std::uint64_t number_of(std::uint64_t edge) const {
    return numbers_[std::ranges::lower_bound(edges_, edge) - edges_.begin()];
  }

  std::vector<std::uint64_t> edges_;
  std::vector<std::uint64_t> numbers_;
  std::uint64_t next_ = 0;
  std::map<std::string, std::uint64_t> words_;
};

// Empty for a rule that names groups without a port.
std::vector<std::optional<Box>> boxes_of(const qos::Policy& policy, const qos::Members* members) {
  Atoms atoms(policy);
  std::vector<Ranges> by_group;
  for (std::size_t group = 0; group < policy.groups.size(); ++group) {
    std::vector<Interval> ends =
        members == nullptr ? atoms.of(policy.groups[group]) : std::vector<Interval>{};
    for (std::size_t i = 0; members != nullptr && i < (*members)[group].size(); ++i)
      ends.push_back({(*members)[group][i], (*members)[group][i]});
    by_group.emplace_back(std::move(ends));
  }
  bool is_void = false;
  const auto ends_in = [&](const std::vector<qos::GroupIndex>& groups) {
    std::vector<Interval> ends;
    for (const qos::GroupIndex index : groups) {
      const qos::Group& group = policy.groups[index];
      if (group.hosts && group.switches && group.routers) return Ranges();
      std::ranges::copy(by_group[index].intervals(), std::back_inserter(ends));
    }
    is_void = is_void || (!groups.empty() && ends.empty());
    return Ranges(std::move(ends));
  };
  std::vector<std::optional<Box>> boxes;
  for (const qos::Rule& rule : policy.rules) {
    is_void = false;
    Box box{ends_in(rule.sources), ends_in(rule.destinations), rule.qos_classes, rule.service_ids,
            rule.pkeys};
    boxes.push_back(is_void ? std::nullopt : std::optional(std::move(box)));
  }
  return boxes;
}

bool overlap(std::span<const Interval> one, std::span<const Interval> other) {
  while (!one.empty() && !other.empty()) {
    if (one.front().last < other.front().first) {
      one = one.subspan(1);
    } else if (other.front().last < one.front().first) {
      other = other.subspan(1);
    } else {
      return true;
    }
  }
  return false;
}

class Shadow {
 public:
  Shadow(const std::vector<std::optional<Box>>& boxes, RuleIndex rule)
      : boxes_(boxes), box_(*boxes[rule]) {
    Rules earlier;
    for (RuleIndex other = 0; other < rule; ++other) {
      if (boxes[other] && may_help(*boxes[other])) earlier.push_back(other);
    }
    if (!covers(earlier, 0)) takers_.clear();
  }

  // The rules that take this one's queries; none if some are left to it.
  [[nodiscard]] const std::set<RuleIndex>& takers() const { return takers_; }

 private:
  [[nodiscard]] bool may_help(const Box& other) const {
    for (std::size_t field = 0; field < box_.size(); ++field) {
      if (!other[field].empty() && !overlap(other[field].intervals(), box_[field].intervals()))
        return false;
    }
    return true;
  }

  // Cuts the field where any of the rules starts or ends. Every piece must be covered in the rest.
  bool covers(const Rules& rules, std::size_t field) {
    if (rules.empty() || effort_left_ == 0) return false;
    if (field == box_.size()) {
      takers_.insert(rules.front());
      return true;
    }
    if (box_[field].empty()) return covers(rules, field + 1);
    std::set<std::uint64_t> starts;
    for (const Interval& own : box_[field].intervals()) starts.insert(own.first);
    for (const RuleIndex rule : rules) {
      for (const Interval& interval : (*boxes_[rule])[field].intervals())
        starts.insert({interval.first, interval.last + 1});
    }
    std::set<Rules> known;
    return std::ranges::all_of(starts, [&](std::uint64_t start) {
      if (!box_[field].contains(start)) return true;
      effort_left_ -= std::min(effort_left_, rules.size());
      Rules accepting;
      std::ranges::copy_if(rules, std::back_inserter(accepting), [&](RuleIndex rule) {
        const Ranges& accepted = (*boxes_[rule])[field];
        return accepted.empty() || accepted.contains(start);
      });
      return !known.insert(accepting).second || covers(accepting, field + 1);
    });
  }

  const std::vector<std::optional<Box>>& boxes_;
  const Box& box_;
  std::set<RuleIndex> takers_;
  std::size_t effort_left_ = 1'000'000;  // a rule that takes more is taken to be in use
};

std::string rules_take(const std::set<std::uint32_t>& lines) {
  constexpr std::size_t kMostNamed = 5;
  if (lines.size() == 1) return fmt::format("the rule on line {} takes", *lines.begin());
  const auto end = std::next(lines.begin(), std::min(kMostNamed, lines.size()));
  return fmt::format("the rules on lines {}{} take", fmt::join(lines.begin(), end, ", "),
                     end == lines.end() ? "" : " and more");
}

}  // namespace

Diagnostics shadowed_rules(const qos::Policy& policy, const qos::Members* members) {
  const std::vector<std::optional<Box>> boxes = boxes_of(policy, members);
  Diagnostics found;
  // One line may have made several rules.
  for (RuleIndex first = 0, end = 0; first < boxes.size(); first = end) {
    std::set<std::uint32_t> lines;
    bool is_in_use = false;
    for (; end < boxes.size() && policy.rules[end].at == policy.rules[first].at; ++end) {
      if (!boxes[end]) continue;
      const Shadow shadow(boxes, end);
      is_in_use = is_in_use || shadow.takers().empty();
      for (const RuleIndex taker : shadow.takers()) lines.insert(policy.rules[taker].at.line);
    }
    if (is_in_use || lines.empty()) continue;
    found.push_back({"LNT001",
                     fmt::format("this rule never matches{}: {} all its queries first",
                                 members == nullptr ? "" : " in this fabric", rules_take(lines)),
                     "move it up, or remove it; qos-match-rules come before all of qos-ulps",
                     policy.where(policy.rules[first].at)});
  }
  return found;
}

}  // namespace lanewise
