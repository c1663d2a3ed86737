// A pinned description, in which %h stands for the host name and %% for a percent sign.
#pragma once

#include "routing/fabric/diagnostic.hpp"

namespace lanewise::host {

// Refuses what a device could not hold whole: the kernel would cut it short in silence.
Result<std::string> expand_pattern(std::string_view pattern, std::string_view host_name);

// The pattern that expands to `description`, with %h where the host name first stands as a word.
std::string to_pattern(std::string_view description, std::string_view host_name);

}  // namespace lanewise::host
