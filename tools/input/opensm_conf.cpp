#include "tools/input/opensm_conf.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cerrno>
#include <set>

#include "qos/port_options.hpp"
#include "routing/formats/scanner.hpp"
#include "sa/installed_routes.hpp"
#include "sa/options.hpp"

namespace lanewise {
namespace {

std::string_view unquoted(std::string_view value) {
  const bool is_quoted = value.size() >= 2 && value.front() == value.back() &&
                         (value.front() == '"' || value.front() == '\'');
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

OpensmConf::OpensmConf(const InputFile& file, Diagnostics& warnings) {
  for (Scanner in(file.text, file.name, "an option and its value"); in.next_line();) {
    const std::string_view line = trimmed(in.line().substr(0, in.line().find('#')));
    const std::string key(line.substr(0, line.find_first_of(" \t")));
    const std::string lower_case = boost::to_lower_copy(key);
    if (lower_case.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
      in.refuse_line();
    if (key != lower_case || (in.line_number() == 1 && file.text.starts_with('\xEF'))) {
      warnings.push_back({"CFG002", fmt::format("OpenSM itself does not see {}", in_quotes(key)),
                          "write it in lower case, and save the file without a byte order mark",
                          in.where()});
    }
    settings_[lower_case] = {std::string(unquoted(trimmed(line.substr(key.size())))), in.where()};
  }
}

OpensmConf::OpensmConf(const std::map<std::string, std::string>& options,
                       const std::string& where) {
  for (const auto& [key, value] : options) settings_[key] = {value, where};
}

std::map<std::string, std::string> OpensmConf::routing_options() const {
  static const std::set<std::string_view> kept{"allow_both_pkeys",
                                               "lash_start_vl",
                                               "lmc",
                                               "max_op_vls",
                                               "routing_engine",
                                               "subnet_timeout",
                                               "use_original_extended_sa_rates_only"};
  std::map<std::string, std::string> options;
  for (const auto& [key, setting] : settings_) {
    if (text(key) && (kept.contains(key) || (key.starts_with("qos_") && key != "qos_policy_file")))
      options[key] = setting.value;
  }
  options["event_plugin_options"] =
      spelt_options(parse_options(text("event_plugin_options").value_or("")));
  return options;
}

std::optional<std::string> OpensmConf::text(const std::string& key) const {
  const auto found = settings_.find(key);
  if (found == settings_.end() || found->second.value.empty() || found->second.value == "(null)")
    return std::nullopt;
  return found->second.value;
}

std::optional<std::uint64_t> OpensmConf::number(const std::string& key,
                                                std::uint64_t highest) const {
  const auto value = text(key);
  if (!value) return std::nullopt;
  if (const auto read = c_number(*value); read && *read <= highest) return read;
  refuse_input({"CFG001", fmt::format("{} is {}", key, in_quotes(*value)),
                fmt::format("give a number from 0 to {}", highest), where(key)});
}

std::optional<bool> OpensmConf::flag(const std::string& key) const {
  const auto value = text(key);
  if (!value) return std::nullopt;
  if (*value == "TRUE" || boost::iequals(*value, "FALSE")) return *value == "TRUE";
  refuse_input({"CFG001",
                fmt::format("{} is {}, which OpenSM takes for FALSE", key, in_quotes(*value)),
                "write TRUE or FALSE, in capitals", where(key)});
}

LaneConfig OpensmConf::lanes() const {
  const auto overridden = [&](PortConfig config, const std::string& prefix) {
    if (const auto map = text(prefix + "sl2vl")) config.sl_to_vl = parse_sl_to_vl(*map);
    if (const auto high = text(prefix + "vlarb_high"))
      config.arbitration.high = parse_arbitration(*high);
    if (const auto low = text(prefix + "vlarb_low"))
      config.arbitration.low = parse_arbitration(*low);
    return config;
  };
  const PortConfig common = overridden(default_port_config(), "qos_");
  LaneConfig config;
  config.hosts = overridden(common, "qos_ca_");
  config.routers = overridden(common, "qos_rtr_");
  config.switch_ports = overridden(common, "qos_swe_");
  config.switch_port_zero = overridden(common, "qos_sw0_");
  config.first_vl = number("lash_start_vl", UINT8_MAX).value_or(0);
  return config;
}

std::map<Guid, std::string> read_node_name_map(const InputFile& file) {
  std::map<Guid, std::string> names;
  for (Scanner in(file.text, file.name, R"(a GUID and a name (0x0002c9030001 "name"))");
       in.next_line();) {
    const auto guid = c_number(in.take_word());
    if (!guid) in.refuse_line();
    const bool is_quoted = in.take("\"");
    if (is_quoted && !in.rest().contains('"')) in.refuse_line();
    // As in OpenSM, '#' ends a name even within quotes, and the first line for a GUID counts.
    const std::string_view name = trimmed(in.rest().substr(0, in.rest().find_first_of("\"#")));
    if (!name.empty()) names.try_emplace(Guid{*guid}, name);
  }
  return names;
}

std::optional<std::uint64_t> c_number(std::string_view text) {
  const std::string digits(text);
  char* end = nullptr;
  errno = 0;
  const std::uint64_t value = std::strtoull(digits.c_str(), &end, 0);
  if (digits.empty() || digits.front() == '-' || errno != 0 ||
      end != digits.c_str() + digits.size())
    return std::nullopt;
  return value;
}

}  // namespace lanewise
