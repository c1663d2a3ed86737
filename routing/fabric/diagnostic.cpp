#include "routing/fabric/diagnostic.hpp"

#include <fmt/core.h>

namespace lanewise {

std::string to_string(const Diagnostic& diagnostic) {
  return fmt::format("{}{}{}: {}; {}", diagnostic.where, diagnostic.where.empty() ? "" : ": ",
                     diagnostic.code, diagnostic.message, diagnostic.remedy);
}

std::string in_quotes(std::string_view text) { return fmt::format("{:?}", text); }

}  // namespace lanewise
