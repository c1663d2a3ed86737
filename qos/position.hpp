#pragma once

#include <cstdint>
#include <string>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise::qos {

struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
  auto operator<=>(const Position&) const = default;
};

inline std::string where(const std::string& file, Position at) {
  return file + ':' + std::to_string(at.line) + ':' + std::to_string(at.column);
}

}  // namespace lanewise::qos
