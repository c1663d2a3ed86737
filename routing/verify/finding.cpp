#include "routing/verify/finding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lanewise {

std::unexpected<Diagnostics> finding(std::string code, std::string witness) {
  return fail({std::move(code), std::move(witness), "these tables must not be installed"});
}

std::string describe_cycle(std::span<const std::string> steps) {
  constexpr std::size_t kMostShown = 32;
  std::string text;
  for (const std::string& step : steps.first(std::min(steps.size(), kMostShown)))
    text += step + " -> ";
  if (steps.size() > kMostShown) text += fmt::format("({} more) -> ", steps.size() - kMostShown);
  return text + steps.front();
}

}  // namespace lanewise
