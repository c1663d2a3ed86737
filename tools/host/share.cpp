#include "tools/host/share.hpp"

#include <algorithm>

namespace lanewise::host {
namespace {

constexpr std::int64_t kMillion = 1'000'000;

std::optional<Share> parse_percent(std::string_view text) {
  constexpr std::size_t kDecimals = 4;
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string decimals(text.substr(std::min(point + 1, text.size())));
  if (decimals.size() > kDecimals) return std::nullopt;
  decimals.resize(kDecimals, '0');
  const auto millionths = parse_count(std::string(text.substr(0, point)) + decimals);
  if (!millionths || *millionths == 0 || *millionths > kMillion) return std::nullopt;
  return Share{*millionths};
}

Diagnostic given_twice(std::string_view resource) {
  return {"HST001", in_quotes(resource) + " is given two limits", "keep one of them"};
}

}  // namespace

Count Share::of(Count whole) const { return static_cast<Count>(whole * millionths / kMillion); }

Result<Wishes> parse_wishes(const std::optional<std::string>& percent,
                            const std::vector<std::string>& settings) {
  if (!percent && settings.empty())
    return fail({"HST001", "no limit is given", "add --percent P or --set RESOURCE=COUNT"});
  Wishes wishes;
  for (const std::string& setting : settings) {
    if (setting == "max") {
      wishes.lift_the_rest = true;
      continue;
    }
    const std::size_t equals = setting.find('=');
    const auto count =
        equals == std::string::npos ? std::nullopt : parse_count(setting.substr(equals + 1));
    if (!count) {
      return fail({"HST001", "cannot read --set " + in_quotes(setting),
                   "give a whole number below 2^31 or max, as in hca_handle=4"});
    }
    const std::string resource = setting.substr(0, equals);
    if (!wishes.absolute.emplace(resource, *count).second) return fail(given_twice(resource));
  }
  if (!percent) return wishes;
  if (wishes.absolute.contains(std::string(kObjects))) return fail(given_twice(kObjects));
  if (*percent == "max") {
    wishes.absolute.emplace(kObjects, kUnlimited);
    return wishes;
  }
  wishes.share = parse_percent(*percent);
  if (wishes.share) return wishes;
  return fail({"HST001", in_quotes(*percent) + " is not a usable percentage",
               "give a number above 0 and up to 100, with four decimals at most, or max"});
}

std::optional<Whole> whole_of_objects(const Maxima& maxima, Count inherited_limit) {
  std::optional<Whole> whole;
  for (const auto& [kind, most] : maxima)
    if (most > 0 && (!whole || most < whole->count)) whole = Whole{most, "max_" + kind};
  if (inherited_limit != kUnlimited && (!whole || inherited_limit <= whole->count))
    return Whole{inherited_limit, "parent"};
  return whole;
}

}  // namespace lanewise::host
