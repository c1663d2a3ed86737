// The topology format that ibnetdiscover prints and ibsim reads.
#pragma once

#include <string>
#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

enum class MissingLids : std::uint8_t { assign, leave };

// `source` names the text in diagnostics.
Result<Fabric> read_net_file(std::string_view text, std::string_view source,
                             MissingLids missing = MissingLids::assign);

std::string write_net_file(const Fabric& fabric);

}  // namespace lanewise
