#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace lanewise::qos {

inline constexpr std::string_view kBlanks = " \t";

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

inline std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(kBlanks));
}

// Of ASCII only, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace lanewise::qos
