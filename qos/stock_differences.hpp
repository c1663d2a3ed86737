#pragma once

#include "qos/outline.hpp"

namespace lanewise::qos {

// Where stock OpenSM would reject a sound policy file, or read something else in it.
Diagnostics stock_differences(const std::string& file, std::string_view text,
                              const Outline& outline);

}  // namespace lanewise::qos
