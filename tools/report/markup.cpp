#include "tools/report/markup.hpp"

#include "routing/fabric/diagnostic.hpp"

namespace lanewise::page {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_markup = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    safe += is_markup ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return safe;
}

std::string shown(std::string_view text) {
  const std::string quoted = in_quotes(text);
  return escaped(std::string_view(quoted).substr(1, quoted.size() - 2));
}

}  // namespace lanewise::page
