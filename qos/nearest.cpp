#include "qos/nearest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

#include "qos/words.hpp"
#include "routing/fabric/diagnostic.hpp"

namespace lanewise::qos {
namespace {

// No description is longer, and the work grows with the square.
constexpr std::size_t kComparedBytes = 64;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, kComparedBytes);
  b = b.substr(0, kComparedBytes);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t cost = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], cost);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view wanted, std::span<const std::string_view> names,
                       std::string otherwise) {
  const bool knows_host = std::ranges::contains(names, first_word(wanted), first_word);
  std::size_t least = knows_host ? kComparedBytes + 1 : wanted.size() / 2 + 1;
  const std::string_view* best = nullptr;
  for (const std::string_view& name : names) {
    if (knows_host && first_word(name) != first_word(wanted)) continue;
    const std::size_t distance = edit_distance(wanted, name);
    if (distance >= least) continue;
    least = distance;
    best = &name;
  }
  if (best == nullptr) return otherwise;
  return "did you mean " + in_quotes(*best) + "?";
}

}  // namespace lanewise::qos
