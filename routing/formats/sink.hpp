#pragma once

#include <functional>
#include <string_view>

namespace lanewise {

// Takes a file piece by piece, since a large fabric's tables would fill gigabytes as one string.
using Sink = std::function<void(std::string_view)>;

}  // namespace lanewise
