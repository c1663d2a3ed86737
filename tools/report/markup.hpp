// Text that is safe in HTML, as content and as a quoted attribute.
#pragma once

#include <string>
#include <string_view>

namespace lanewise::page {

// For text that is already free of control characters, as a Diagnostic is.
std::string escaped(std::string_view text);

// For text from outside, such as a node description.
std::string shown(std::string_view text);

}  // namespace lanewise::page
