#include "plugins/options.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <charconv>

namespace lanewise {

Options parse_options(std::string_view text) {
  constexpr std::string_view kLayers = "lanewise.layers";
  Options options;
  std::vector<std::string> words;
  const std::string lower_case = boost::to_lower_copy(std::string(text));
  boost::split(words, lower_case,
               [](unsigned char c) { return std::isspace(c) != 0 || c == ',' || c == ';'; });
  for (const std::string& word : words) {
    if (!word.starts_with("lanewise.")) continue;
    if (word.substr(0, word.find('=')) != kLayers) {
      options.problems.push_back({"OPT001",
                                  fmt::format("ignoring the unknown setting {}", in_quotes(word)),
                                  "the only one is lanewise.layers=N", "event_plugin_options"});
      continue;
    }
    const std::string value = word.substr(std::min(word.size(), kLayers.size() + 1));
    const auto [end, error] =
        std::from_chars(value.data(), value.data() + value.size(), options.max_layers);
    if (error != std::errc{} || end != value.data() + value.size() || options.max_layers == 0) {
      // Some cap was wanted, and the lowest is safe whatever it was wanted for.
      options.max_layers = 1;
      options.problems.push_back(
          {"OPT002", fmt::format("cannot read {}, so using one layer", in_quotes(word)),
           "write lanewise.layers=N, with N at least 1 and no blanks", "event_plugin_options"});
    }
  }
  return options;
}

}  // namespace lanewise
