#pragma once

#include "sa/refusal.hpp"

namespace lanewise::sa {

// Since the subnet manager started.
struct Counts {
  std::uint64_t queries = 0;
  std::uint64_t records = 0;
  // Paths, or whole queries where the reason concerns no single path.
  std::array<std::uint64_t, kReasonCount> by_reason{};
};

}  // namespace lanewise::sa
