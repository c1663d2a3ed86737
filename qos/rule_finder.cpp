#include "qos/rule_finder.hpp"

#include <bit>
#include <limits>
#include <map>

namespace lanewise::qos {
namespace {

using Axis = RuleFinder::Axis;
using Word = RuleFinder::Word;

constexpr unsigned kWordBits = 64;

// A set of a family's rules while it is put together: the words by their number.
using Draft = std::map<std::uint32_t, std::uint64_t>;

std::uint64_t bit_of(std::uint32_t place) { return std::uint64_t{1} << (place % kWordBits); }

std::uint32_t add_set(Axis& axis, const Draft& draft) {
  for (const auto& [number, bits] : draft) axis.words.push_back({number, bits});
  axis.set_starts.push_back(axis.words.size());
  return axis.set_starts.size() - 2;
}

const std::vector<GroupIndex>& groups_of(const Rule& rule, RuleField field) {
  return field == RuleField::source ? rule.sources : rule.destinations;
}

const Ranges& ranges_of(const Rule& rule, RuleField field) {
  if (field == RuleField::qos_class) return rule.qos_classes;
  return field == RuleField::service_id ? rule.service_ids : rule.pkeys;
}

bool is_port(RuleField field) { return field <= RuleField::destination; }

std::vector<RuleField> fields_of(const Rule& rule) {
  std::vector<RuleField> fields;
  for (std::size_t index = 0; index < kRuleFields; ++index) {
    const auto field = static_cast<RuleField>(index);
    if (is_port(field) ? !groups_of(rule, field).empty() : !ranges_of(rule, field).empty())
      fields.push_back(field);
  }
  return fields;
}

// Ports that are in the same groups share a set.
Axis port_axis(RuleField field, const Policy& policy, std::span<const RuleIndex> rules,
               const Members& members, std::size_t end_count) {
  std::map<GroupIndex, Draft> rules_of_group;
  for (std::uint32_t place = 0; place < rules.size(); ++place) {
    for (const GroupIndex group : groups_of(policy.rules[rules[place]], field))
      rules_of_group[group][place / kWordBits] |= bit_of(place);
  }
  std::vector<std::vector<GroupIndex>> groups_of_end(end_count);
  for (const auto& [group, unused] : rules_of_group) {
    for (const EndIndex end : members[group]) groups_of_end[end].push_back(group);
  }
  Axis axis{field};
  std::map<std::vector<GroupIndex>, std::uint32_t> known;
  for (std::vector<GroupIndex>& groups : groups_of_end) {
    const auto [entry, is_new] = known.try_emplace(std::move(groups));
    if (is_new) {
      Draft draft;
      for (const GroupIndex group : entry->first) {
        for (const auto& [number, bits] : rules_of_group[group]) draft[number] |= bits;
      }
      entry->second = add_set(axis, draft);
    }
    axis.set_of.push_back(entry->second);
  }
  return axis;
}

Axis number_axis(RuleField field, const Policy& policy, std::span<const RuleIndex> rules) {
  // The rules that begin or cease to accept at each number.
  std::map<std::uint64_t, std::vector<std::uint32_t>> changes{{0, {}}};
  for (std::uint32_t place = 0; place < rules.size(); ++place) {
    for (const auto [first, last] : ranges_of(policy.rules[rules[place]], field).intervals()) {
      changes[first].push_back(place);
      if (last != std::numeric_limits<std::uint64_t>::max()) changes[last + 1].push_back(place);
    }
  }
  Axis axis{field};
  Draft accepting;
  for (const auto& [start, places] : changes) {
    for (const std::uint32_t place : places) {
      auto& word = accepting[place / kWordBits];
      word ^= bit_of(place);
      if (word == 0) accepting.erase(place / kWordBits);
    }
    axis.starts.push_back(start);
    axis.set_of.push_back(add_set(axis, accepting));
  }
  return axis;
}

std::optional<std::uint64_t> number_in(const Traits& traits, RuleField field) {
  if (field == RuleField::qos_class) return traits.qos_class;
  if (field == RuleField::service_id) return traits.service_id;
  return traits.pkey ? std::optional<std::uint64_t>(base_of(*traits.pkey)) : std::nullopt;
}

}  // namespace

RuleFinder::RuleFinder(const Policy& policy, const Members& members, std::size_t end_count) {
  std::map<std::vector<RuleField>, std::vector<RuleIndex>> by_fields;
  for (RuleIndex rule = 0; rule < policy.rules.size(); ++rule)
    by_fields[fields_of(policy.rules[rule])].push_back(rule);
  for (const auto& [fields, rules] : by_fields) {
    Family& family = families_.emplace_back(Family{rules, {}});
    for (const RuleField field : fields) {
      family.axes.push_back(is_port(field) ? port_axis(field, policy, rules, members, end_count)
                                           : number_axis(field, policy, rules));
    }
    // Numbers first, as a query that lacks one is then done with at once.
    std::ranges::reverse(family.axes);
  }
  std::ranges::sort(families_, {}, [](const Family& family) { return family.rules.front(); });
}

std::span<const Word> RuleFinder::Axis::rules_for(const Traits& traits) const {
  std::size_t place = field == RuleField::source ? traits.source : traits.destination;
  if (!is_port(field)) {
    const auto number = number_in(traits, field);
    if (!number) return {};
    place = std::ranges::upper_bound(starts, *number) - starts.begin() - 1;
  }
  const std::uint32_t set = set_of[place];
  return {words.data() + set_starts[set], words.data() + set_starts[set + 1]};
}

RuleIndex RuleFinder::Family::first_match(const Traits& traits) const {
  if (axes.empty()) return rules.front();
  std::array<std::span<const Word>, kRuleFields> sets;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    sets[i] = axes[i].rules_for(traits);
    if (sets[i].empty()) return kNone;
    if (sets[i].size() < sets[0].size()) std::swap(sets[0], sets[i]);
  }
  for (auto [number, bits] : sets[0]) {
    for (std::size_t i = 1; i < axes.size() && bits != 0; ++i) {
      if (sets[i].front().number < number)
        sets[i] = {std::ranges::lower_bound(sets[i], number, {}, &Word::number), sets[i].end()};
      if (sets[i].empty()) return kNone;
      bits &= sets[i].front().number == number ? sets[i].front().bits : 0;
    }
    if (bits != 0) return rules[number * kWordBits + std::countr_zero(bits)];
  }
  return kNone;
}

RuleIndex RuleFinder::first_match(const Traits& traits) const {
  RuleIndex first = kNone;
  for (const Family& family : families_) {
    if (family.rules.front() > first) break;
    first = std::min(first, family.first_match(traits));
  }
  return first;
}

}  // namespace lanewise::qos
