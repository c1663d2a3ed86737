// What lanewise-torus keeps in the state file, as text:
//
//   torus 1 4 6t 6t 4m      the format's version, sl_bits, and the axes
//   2c90000200000 0         a line for each switch: its GUID in hexadecimal, and its cell
//
// or, for a fabric that is no torus, "layered 1" and then the memory of the layered engine.
#pragma once

#include <string_view>

#include "routing/torus/layout.hpp"

namespace lanewise::torus {

std::string remember(const TorusLayout& layout);
std::string remember_layered(std::string_view its_memory);

// Both are empty for any other text.
std::optional<TorusLayout> recall_layout(std::string_view memory);
std::optional<std::string_view> recall_layered(std::string_view memory);

}  // namespace lanewise::torus
