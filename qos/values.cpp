#include "qos/values.hpp"

#include <fmt/core.h>

#include <charconv>

#include "qos/path_units.hpp"
#include "qos/words.hpp"

namespace lanewise::qos {
namespace {

std::optional<std::uint64_t> checked(std::string_view text, Position at, std::string_view what,
                                     Interval allowed, Findings& errors) {
  text = trimmed(text);
  const auto number = parse_number(text);
  if (!number) {
    errors.add(at, "QOS006", fmt::format("{} {} is no number", what, in_quotes(text)),
               "write one of 64 bits at most: decimal, hexadecimal after 0x, or octal after 0");
  } else if (*number < allowed.first || *number > allowed.last) {
    errors.add(at, "QOS007", fmt::format("{} {} is out of range", what, text),
               fmt::format("use {} to {}", allowed.first, allowed.last));
    return std::nullopt;
  }
  return number;
}

Ranges masked_ranges(const Field& field, std::uint64_t most, std::uint64_t mask, Findings& errors) {
  std::vector<Interval> intervals;
  for (const Item& item : field.items) {
    const std::string_view text = item.text;
    const std::size_t dash = text.find('-', 1);
    const auto first = checked(text.substr(0, dash), item.at, field.keyword, {0, most}, errors);
    const auto last =
        dash == std::string_view::npos || !first
            ? first
            : checked(text.substr(dash + 1), item.at, field.keyword, {0, most}, errors);
    if (first && last)
      intervals.push_back(
          {std::min(*first & mask, *last & mask), std::max(*first & mask, *last & mask)});
  }
  return Ranges(std::move(intervals));
}

}  // namespace

std::optional<std::uint64_t> parse_number(std::string_view text) {
  int base = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    base = 16;
    text.remove_prefix(2);
  }
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Field gathered(const Block& block, std::string_view keyword) {
  Field all{std::string(keyword), block.at, {}};
  for (const Field& field : block.fields) {
    if (field.keyword != keyword) continue;
    if (all.items.empty()) all.at = field.at;
    all.items.insert(all.items.end(), field.items.begin(), field.items.end());
  }
  return all;
}

const Item* only_item(const Field& field, Findings& errors) {
  if (field.items.size() > 1)
    errors.add(field.items[1].at, "QOS005", fmt::format("{} takes one value", field.keyword),
               "keep one of them, or put a name with a comma in quotes");
  return field.items.empty() ? nullptr : field.items.data();
}

std::optional<std::uint8_t> read_number(const Field& field, Interval allowed, Findings& errors) {
  const Item* item = only_item(field, errors);
  if (item == nullptr) return std::nullopt;
  return checked(item->text, item->at, field.keyword, allowed, errors);
}

Ranges read_ranges(const Field& field, std::uint64_t most, Findings& errors) {
  return masked_ranges(field, most, ~std::uint64_t{0}, errors);
}

Ranges read_pkeys(const Field& field, Findings& errors) {
  return masked_ranges(field, kFullMember | kPkeyBase, kPkeyBase, errors);
}

SlToVl read_sl_to_vl(const Field& field, Findings& errors) {
  SlToVl table{};
  if (!field.items.empty() && field.items.size() != table.size())
    errors.add(field.at, "QOS005", fmt::format("{} has {} VLs", field.keyword, field.items.size()),
               "give one for each of the 16 SLs");
  for (std::size_t sl = 0; sl < std::min(table.size(), field.items.size()); ++sl) {
    const Item& item = field.items[sl];
    table[sl] =
        static_cast<Vl>(checked(item.text, item.at, "VL", {0, raw(kDropVl)}, errors).value_or(0));
  }
  return table;
}

std::optional<std::vector<ArbitrationEntry>> read_arbitration(const Field& field,
                                                              Findings& errors) {
  constexpr std::size_t kMostEntries = 64;
  constexpr std::uint64_t kMostWeight = 255;
  if (field.items.empty()) return std::nullopt;
  if (field.items.size() > kMostEntries)
    errors.add(field.at, "QOS005",
               fmt::format("{} has {} entries", field.keyword, field.items.size()),
               fmt::format("no port has room for more than {}", kMostEntries));
  std::vector<ArbitrationEntry> table;
  for (const Item& item : field.items) {
    const std::string_view text = item.text;
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
      errors.add(item.at, "QOS004", fmt::format("{} has no weight", in_quotes(text)),
                 "write VL:WEIGHT, as in 0:64");
      continue;
    }
    const auto vl = checked(text.substr(0, colon), item.at, "VL", {0, kMaxDataVls - 1}, errors);
    const auto weight =
        checked(text.substr(colon + 1), item.at, "weight", {0, kMostWeight}, errors);
    if (vl && weight) table.push_back({static_cast<Vl>(*vl), static_cast<std::uint8_t>(*weight)});
  }
  return table;
}

}  // namespace lanewise::qos
