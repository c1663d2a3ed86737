#pragma once

#include <fmt/core.h>

#include <cstdint>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise {

enum class ExitCode : std::uint8_t { fine = 0, finding = 1, bad_input = 2 };

inline void warn(const Diagnostics& problems) {
  for (const Diagnostic& problem : problems)
    fmt::print(stderr, "lanewise: {}\n", to_string(problem));
}

inline ExitCode report(const Diagnostics& problems, ExitCode code) {
  warn(problems);
  return code;
}

}  // namespace lanewise
