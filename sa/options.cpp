#include "sa/options.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <charconv>

#include "qos/words.hpp"

namespace lanewise {
namespace {

constexpr const char* kWhere = "event_plugin_options";

struct Setting {
  std::string word;
  std::string name;
  std::string value;
};

unsigned layers_in(const Setting& setting, Diagnostics& problems) {
  unsigned layers = 0;
  const char* last = setting.value.data() + setting.value.size();
  if (std::from_chars(setting.value.data(), last, layers).ptr == last && layers > 0) return layers;
  problems.push_back({"OPT002",
                      fmt::format("cannot read {}, so using one layer", in_quotes(setting.word)),
                      "write lanewise.layers=N, with N at least 1 and no blanks", kWhere});
  // Some cap was wanted, and the lowest is safe whatever it was wanted for.
  return 1;
}

bool departs(const Setting& setting, std::string_view usual, std::string_view other,
             Diagnostics& problems) {
  if (setting.value != usual && setting.value != other)
    problems.push_back(
        {"OPT002", fmt::format("cannot read {}, so using {}", in_quotes(setting.word), usual),
         fmt::format("write {0}={1} or {0}={2}, with no blanks", setting.name, usual, other),
         kWhere});
  return setting.value == other;
}

}  // namespace

Options parse_options(std::string_view text) {
  Options options;
  Diagnostics& problems = options.problems;
  std::vector<std::string> words;
  boost::split(words, qos::lower_case(text),
               [](unsigned char c) { return std::isspace(c) != 0 || c == ',' || c == ';'; });
  for (const std::string& word : words) {
    if (!word.starts_with("lanewise.")) continue;
    const std::string name = word.substr(0, word.find('='));
    const Setting setting{word, name, word.substr(std::min(word.size(), name.size() + 1))};
    if (name == "lanewise.layers") {
      options.max_layers = layers_in(setting, problems);
    } else if (name == "lanewise.sa") {
      options.replaces_sa = !departs(setting, "on", "off", problems);
    } else if (name == "lanewise.sl_conflict") {
      options.sl_conflict = departs(setting, "refuse", "override", problems) ? SlConflict::override
                                                                             : SlConflict::refuse;
    } else if (name == "lanewise.match_pkey") {
      options.match_pkey =
          departs(setting, "asked", "answered", problems) ? MatchPkey::answered : MatchPkey::asked;
    } else {
      problems.push_back({"OPT001", fmt::format("ignoring the unknown setting {}", in_quotes(word)),
                          "there are lanewise.layers, .sa, .sl_conflict and .match_pkey", kWhere});
    }
  }
  return options;
}

std::string spelt_options(const Options& options) {
  return fmt::format(
      "lanewise.layers={} lanewise.sa={} lanewise.sl_conflict={} lanewise.match_pkey={}",
      options.max_layers, options.replaces_sa ? "on" : "off",
      options.sl_conflict == SlConflict::refuse ? "refuse" : "override",
      options.match_pkey == MatchPkey::asked ? "asked" : "answered");
}

}  // namespace lanewise
