// The lanewise.NAME=VALUE words of event_plugin_options, which all plugins share.
#pragma once

#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/ids.hpp"

namespace lanewise {

enum class SlConflict : std::uint8_t { refuse, override };

// Which pkey the policy's rules see when a query names none.
enum class MatchPkey : std::uint8_t { asked, answered };

struct Options {
  unsigned max_layers = kMaxDataVls;
  bool replaces_sa = true;
  SlConflict sl_conflict = SlConflict::refuse;
  MatchPkey match_pkey = MatchPkey::asked;
  Diagnostics problems;
};

Options parse_options(std::string_view text);
// The words that give these options, without other plugins' words, which may hold passwords.
std::string spelt_options(const Options& options);

}  // namespace lanewise
