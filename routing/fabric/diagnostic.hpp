#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise {

// docs/diagnostics.md lists the codes.
struct Diagnostic {
  std::string code;
  std::string message;
  std::string remedy;
  std::string where{};
};

using Diagnostics = std::vector<Diagnostic>;

template <class T>
using Result = std::expected<T, Diagnostics>;

inline std::unexpected<Diagnostics> fail(Diagnostic problem) {
  return std::unexpected(Diagnostics{std::move(problem)});
}

// "where: code: message; remedy"
std::string to_string(const Diagnostic& diagnostic);

// Quotes text from outside, such as a node description, and escapes its control characters.
std::string in_quotes(std::string_view text);

}  // namespace lanewise
