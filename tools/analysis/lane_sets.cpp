#include "tools/analysis/lane_sets.hpp"

#include <fmt/core.h>

namespace lanewise {

std::vector<unsigned> members_of(SlSet set) {
  std::vector<unsigned> members;
  for (unsigned bit = 0; bit < set.size(); ++bit) {
    if (set[bit]) members.push_back(bit);
  }
  return members;
}

std::string listed(SlSet set) {
  std::string text;
  for (unsigned bit = 0; bit < set.size(); ++bit) {
    if (!set[bit]) continue;
    text += fmt::format("{}{}", text.empty() ? "" : ", ", bit);
    unsigned last = bit;
    while (last + 1 < set.size() && set[last + 1]) ++last;
    if (last < bit + 2) continue;
    text += fmt::format("-{}", last);
    bit = last;
  }
  return text.empty() ? "none" : text;
}

}  // namespace lanewise
