#include "qos/name_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace lanewise::qos {
namespace {

constexpr std::size_t kMostDigits = 18;

std::optional<std::uint64_t> decimal(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc{} || end != digits.data() + digits.size() || digits.size() > kMostDigits)
    return std::nullopt;
  return number;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

std::vector<NamePattern::NumberRange> NamePattern::ranges_in(std::string_view list) {
  std::vector<NumberRange> ranges;
  for (std::size_t start = 0; start <= list.size();) {
    const std::string_view item = list.substr(start, list.find(',', start) - start);
    const std::string_view from = item.substr(0, item.find('-'));
    const std::string_view to = item.substr(item.find('-') + 1);
    const auto first = decimal(from);
    const auto last = decimal(to);
    if (!first || !last) return {};
    ranges.push_back(*first <= *last ? NumberRange{*first, *last, from.size()}
                                     : NumberRange{*last, *first, to.size()});
    start += item.size() + 1;
  }
  return ranges;
}

NamePattern::NamePattern(std::string_view pattern) {
  using Kind = Piece::Kind;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    const std::size_t close =
        c == '[' ? pattern.find_first_not_of("0123456789-,", at + 1) : pattern.size();
    std::vector<NumberRange> ranges;
    if (close < pattern.size() && pattern[close] == ']')
      ranges = ranges_in(pattern.substr(at + 1, close - at - 1));
    if (!ranges.empty()) {
      pieces_.push_back({Kind::number, {}, std::move(ranges)});
      at = close;
    } else if (c == '?') {
      pieces_.push_back({Kind::one_character});
    } else {
      const Kind kind = c == '*' ? Kind::anything : Kind::text;
      if (pieces_.empty() || pieces_.back().kind != kind) pieces_.push_back({kind});
      pieces_.back().text += c;
    }
  }
}

void NamePattern::add_ends(const Piece& piece, std::string_view name, std::size_t start,
                           std::vector<std::size_t>& ends) {
  const std::string_view rest = name.substr(start);
  switch (piece.kind) {
    case Piece::Kind::text:
      if (rest.starts_with(piece.text)) ends.push_back(start + piece.text.size());
      return;
    case Piece::Kind::one_character:
      if (!rest.empty())
        ends.push_back(std::find_if_not(rest.begin() + 1, rest.end(), continues_character) -
                       name.begin());
      return;
    case Piece::Kind::anything:
      if (!ends.empty()) return;  // an earlier start has added them all
      for (std::size_t end = start; end <= name.size(); ++end) ends.push_back(end);
      return;
    case Piece::Kind::number:
      for (std::size_t length = 1; length <= rest.size(); ++length) {
        const auto number = decimal(rest.substr(0, length));
        if (!number) return;
        if (std::ranges::any_of(piece.ranges, [&](const NumberRange& range) {
              return range.first <= *number && *number <= range.last &&
                     (length == range.width || (length > range.width && rest.front() != '0'));
            }))
          ends.push_back(start + length);
      }
  }
}

// Follows all ways to match at once, so that no pattern takes exponential time.
bool NamePattern::matches(std::string_view name) const {
  for (const Piece& piece : pieces_) {
    if (piece.kind == Piece::Kind::text && !name.contains(piece.text)) return false;
  }
  std::vector<std::size_t> starts{0};
  std::vector<std::size_t> ends;
  for (const Piece& piece : pieces_) {
    for (const std::size_t start : starts) add_ends(piece, name, start, ends);
    if (ends.empty()) return false;
    std::ranges::sort(ends);
    starts.assign(ends.begin(), std::unique(ends.begin(), ends.end()));
    ends.clear();
  }
  return starts.back() == name.size();
}

std::vector<std::string> NamePattern::prefixes() const {
  constexpr std::uint64_t kMostPrefixes = 256;
  std::vector<std::string> prefixes{""};
  for (const Piece& piece : pieces_) {
    if (piece.kind == Piece::Kind::text) {
      for (std::string& prefix : prefixes) prefix += piece.text;
      continue;
    }
    if (piece.kind != Piece::Kind::number) break;
    std::vector<std::string> longer;
    for (const auto& [first, last, width] : piece.ranges) {
      if (last - first >= (kMostPrefixes - longer.size()) / prefixes.size()) return prefixes;
      for (std::uint64_t number = first; number <= last; ++number) {
        for (const std::string& prefix : prefixes)
          longer.push_back(fmt::format("{}{:0{}}", prefix, number, width));
      }
    }
    prefixes = std::move(longer);
  }
  return prefixes;
}

}  // namespace lanewise::qos
