// Finds the first rule that matches a query, without trying the rules one by one.
#pragma once

#include "qos/members.hpp"

namespace lanewise::qos {

// What rules are matched against. A rule that names a field matches only if the query has it.
struct Traits {
  EndIndex source = 0;
  EndIndex destination = 0;
  std::optional<std::uint16_t> qos_class{};
  std::optional<std::uint64_t> service_id{};
  std::optional<Pkey> pkey{};
};

enum class RuleField : std::uint8_t { source, destination, qos_class, service_id, pkey };
inline constexpr std::size_t kRuleFields = 5;

// Rules that name the same fields form a family. For each of its fields, a family maps a value to
// the set of its rules that accept it. A query's first rule is the lowest in all these sets.
class RuleFinder {
 public:
  RuleFinder(const Policy& policy, const Members& members, std::size_t end_count);

  // kNone if no rule matches.
  [[nodiscard]] RuleIndex first_match(const Traits& traits) const;

  // Sixty-four rules of a family. A set has only the words that are not zero, in ascending order.
  struct Word {
    std::uint32_t number;
    std::uint64_t bits;
  };

  struct Axis {
    RuleField field{};
    std::vector<std::uint64_t> starts{};  // of the intervals, for a field that is a number
    std::vector<std::uint32_t> set_of{};  // by end port, or by interval
    std::vector<std::uint32_t> set_starts{0};
    std::vector<Word> words{};

    [[nodiscard]] std::span<const Word> rules_for(const Traits& traits) const;
  };

 private:
  struct Family {
    std::vector<RuleIndex> rules;
    std::vector<Axis> axes;

    [[nodiscard]] RuleIndex first_match(const Traits& traits) const;
  };

  std::vector<Family> families_;  // by their first rule
};

}  // namespace lanewise::qos
