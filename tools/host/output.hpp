#pragma once

#include "tools/host/limit.hpp"
#include "tools/host/names.hpp"
#include "tools/host/usage.hpp"
#include "tools/outcome.hpp"

namespace lanewise::host {

std::string as_text(const LimitReport& report);
std::string as_text(const UsageReport& report);
std::string as_text(const NamesReport& report);

std::string as_json(const LimitReport& report);
std::string as_json(const UsageReport& report);
std::string as_json(const NamesReport& report);

std::string state_text(NameState state);

// Codes from HST001 are bad input, from HST101 refusals, and from HST201 warnings.
inline ExitCode exit_code(const Diagnostics& problems) {
  return !problems.empty() && problems.front().code.starts_with("HST0") ? ExitCode::bad_input
                                                                        : ExitCode::finding;
}

}  // namespace lanewise::host
