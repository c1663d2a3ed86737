// The lanewise.NAME=VALUE words of event_plugin_options, which all plugins share.
#pragma once

#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/ids.hpp"

namespace lanewise {

struct Options {
  unsigned max_layers = kMaxDataVls;
  Diagnostics problems;
};

Options parse_options(std::string_view text);

}  // namespace lanewise
