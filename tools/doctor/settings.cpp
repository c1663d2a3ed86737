#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/tokenizer.hpp>

#include "sa/options.hpp"
#include "tools/doctor/checkup.hpp"

namespace lanewise {
namespace {

using Words = std::vector<std::string>;

Words words_of(const OpensmConf& conf, const std::string& key) {
  const std::string text = conf.text(key).value_or("");
  const boost::tokenizer words(text, boost::char_separator(", \t"));
  return {words.begin(), words.end()};
}

bool is_ours(const std::string& engine) {
  return engine == "lanewise-lash" || engine == "lanewise-torus";
}

void want(const OpensmConf& conf, const std::string& file, const std::string& key,
          const Words& value, std::string why, Checkup& checkup) {
  const std::string line = fmt::format("{} {}", key, fmt::join(value, ","));
  checkup.problems.push_back({"DOC003", std::move(why), "write " + in_quotes(line),
                              conf.text(key) ? conf.where(key) : file});
  checkup.lines_to_add.push_back(line);
}

// Empty for a list that is safe. `own` is the first engine in it that is meant to be ours.
std::string fault_of(const Words& engines, const std::string& own) {
  if (engines.empty()) return "no engine is named, and min-hop routes can deadlock";
  if (!is_ours(own)) return "there is no engine " + in_quotes(own);
  for (const std::string& engine : engines) {
    if (!is_ours(engine) && engine != "no_fallback")
      return in_quotes(engine) + " is listed too, and nothing verifies its routes";
  }
  if (std::ranges::contains(engines, "no_fallback")) return {};
  return "should the plugin fail to load, OpenSM falls back to min-hop routes, which can deadlock";
}

}  // namespace

void check_plugin_settings(const OpensmConf& conf, const std::string& file, Checkup& checkup) {
  std::ranges::move(parse_options(conf.text("event_plugin_options").value_or("")).problems,
                    std::back_inserter(checkup.problems));
  Words plugins = words_of(conf, "event_plugin_name");
  if (std::ranges::contains(plugins, "lanewise")) {
    checkup.passed.emplace_back("event_plugin_name has lanewise");
    return;
  }
  plugins.emplace_back("lanewise");
  want(conf, file, "event_plugin_name", plugins, "OpenSM is not told to load the plugin", checkup);
}

void check_engines(const OpensmConf& conf, const std::string& file, Checkup& checkup) {
  const Words engines = words_of(conf, "routing_engine");
  const auto found = std::ranges::find_if(engines, [](const std::string& engine) {
    return boost::to_lower_copy(engine).starts_with("lanewise");
  });
  const std::string own = found == engines.end() ? "" : *found;
  if (own.empty() && !engines.empty()) {
    checkup.passed.push_back(fmt::format("stock's {} routes, which the plugin does not verify",
                                         in_quotes(engines.front())));
    return;
  }
  const std::string meant =
      boost::to_lower_copy(own).ends_with("torus") ? "lanewise-torus" : "lanewise-lash";
  if (const std::string fault = fault_of(engines, own); !fault.empty()) {
    want(conf, file, "routing_engine", {meant, "no_fallback"}, fault, checkup);
  } else {
    checkup.passed.push_back(own + " routes, with no fallback");
  }
  // No fault, as our engines switch it on themselves.
  if (!conf.flag("qos").value_or(false)) checkup.lines_to_add.emplace_back("qos TRUE");
}

}  // namespace lanewise
