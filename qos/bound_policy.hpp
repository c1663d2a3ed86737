#pragma once

#include <memory>

#include "qos/rule_finder.hpp"

namespace lanewise::qos {

// A policy whose groups have been looked up in a subnet. No state of the subnet can make that fail.
class BoundPolicy {
 public:
  static constexpr std::size_t kMostWarnings = 50;

  BoundPolicy(std::shared_ptr<const Policy> policy, const Roster& roster,
              std::size_t most_warnings = kMostWarnings);

  [[nodiscard]] const Policy& policy() const { return *policy_; }
  [[nodiscard]] const std::shared_ptr<const Policy>& shared_policy() const { return policy_; }
  [[nodiscard]] const Members& members() const { return members_; }

  // Of names that match nothing or several nodes, and of partitions. Policy has the others.
  [[nodiscard]] Diagnostics warnings() const { return warnings_.list(); }

  [[nodiscard]] bool levels_name_pkeys() const { return levels_name_pkeys_; }

  // kNone if the default level applies.
  [[nodiscard]] RuleIndex rule_for(const Traits& traits) const {
    return finder_.first_match(traits);
  }
  [[nodiscard]] const Level& level_of(RuleIndex rule) const {
    return policy_->levels[rule == kNone ? policy_->default_level : policy_->rules[rule].level];
  }

  // To explain a match: the first field of `rule` that fails, if one does.
  [[nodiscard]] std::optional<RuleField> mismatch(RuleIndex rule, const Traits& traits) const;

 private:
  std::shared_ptr<const Policy> policy_;
  Findings warnings_;
  Members members_;
  RuleFinder finder_;
  bool levels_name_pkeys_ = false;
};

}  // namespace lanewise::qos
