// Any text is a policy or an error, and any policy can be bound, matched and safely routed under.
#include "test/support/offline_sa.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lanewise;
  static const Fabric fabric = test::parsed(test::data_file("odd.net"));
  const std::string text(data, data + size);
  if (!qos::parse_policy(text, "fuzz")) return 0;
  const test::OfflineSa sa(fabric, text, {{Pkey{kPkeyBase}, "Default"}});
  const qos::BoundPolicy& policy = *sa.resolver.policy;
  for (qos::EndIndex end = 0; end < sa.roster.ends.size(); ++end) {
    const qos::Traits traits{end, end / 2, end, 0x1230 + end, Pkey{kPkeyBase}};
    const qos::RuleIndex rule = policy.rule_for(traits);
    if (rule != kNone && policy.mismatch(rule, traits)) std::abort();
  }
  return 0;
}
