// How the verifier words what it finds.
#pragma once

#include <span>
#include <string>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise {

std::unexpected<Diagnostics> finding(std::string code, std::string witness);

// "a -> b -> c -> a", shortened to fit a line of the log.
std::string describe_cycle(std::span<const std::string> steps);

}  // namespace lanewise
