#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lanewise::qos {

// "did you mean ...?" with the likeliest of `names`, or `otherwise` if none is near. One that has
// the same first word is near, as a host keeps its name when its adapter gets another.
std::string suggestion(std::string_view wanted, std::span<const std::string_view> names,
                       std::string otherwise);

}  // namespace lanewise::qos
