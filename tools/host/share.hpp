// What the operator asks for, and the arithmetic of a percentage.
#pragma once

#include "tools/host/cgroup.hpp"

namespace lanewise::host {

// The kernel charges every kind of verbs object to this one resource.
inline constexpr std::string_view kObjects = "hca_object";

// Exact, where 29% of 100 in floating point would round down to 28.
struct Share {
  std::int64_t millionths;

  [[nodiscard]] Count of(Count whole) const;  // rounds down: it is a cap
};

struct Wishes {
  std::optional<Share> share;
  ByResource absolute;
  bool lift_the_rest = false;
};

// The values of --percent and of --set.
Result<Wishes> parse_wishes(const std::optional<std::string>& percent,
                            const std::vector<std::string>& settings);

// What a percentage is taken of, and where that number comes from.
struct Whole {
  Count count;
  std::string source;  // "max_qp" and the like, or "parent"
};

// A pool of P% of the scarcest kind keeps every kind within P% of its own maximum.
std::optional<Whole> whole_of_objects(const Maxima& maxima, Count inherited_limit);

}  // namespace lanewise::host
