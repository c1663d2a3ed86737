#pragma once

#include <fmt/core.h>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise {

enum class ExitCode : std::uint8_t { fine = 0, finding = 1, bad_input = 2 };

inline ExitCode report(const Diagnostics& problems, ExitCode code) {
  for (const Diagnostic& problem : problems)
    fmt::print(stderr, "lanewise: {}\n", to_string(problem));
  return code;
}

}  // namespace lanewise
