#include "qos/parser.hpp"

#include <fmt/core.h>

#include <limits>
#include <unordered_map>

#include "qos/nearest.hpp"
#include "qos/stock_differences.hpp"
#include "qos/ulps.hpp"
#include "qos/values.hpp"
#include "qos/words.hpp"

namespace lanewise::qos {
namespace {

constexpr std::size_t kMostErrors = 100;
constexpr std::size_t kMostWarnings = 20;
constexpr std::uint64_t kAnyNumber = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kLastQosClass = 0xFFF;
constexpr std::uint64_t kLastPathBits = (1U << kMaxLmc) - 1;

// The names of groups, or of levels. Case and blanks outside quotes do not count.
struct Names {
  std::string_view kind;
  std::unordered_map<std::string, std::uint32_t> index_of{};
  std::vector<std::string> as_written{};
};

class Compiler {
 public:
  Compiler(const std::string& file, Findings& errors)
      : errors_(errors), warnings_(file, kMostWarnings) {
    policy_.file = file;
  }

  Policy compile(const Outline& outline) {
    // Definitions first, as sections may come in any order.
    for (const Block& block : outline.blocks) {
      if (block.kind == "port-group") policy_.groups.push_back(group_of(block));
      if (block.kind == "qos-level") policy_.levels.push_back(level_of(block));
    }
    for (const Block& block : outline.blocks) {
      if (block.kind == "qos-match-rule") policy_.rules.push_back(rule_of(block));
      if (block.kind == "vlarb-scope") policy_.vlarb_scopes.push_back(vlarb_scope_of(block));
      if (block.kind == "sl2vl-scope") policy_.sl2vl_scopes.push_back(sl2vl_scope_of(block));
    }
    choose_default(add_ulp_rules(outline.ulps, policy_, errors_));
    limit(policy_.rules, kMaxRules, "rules");
    limit(policy_.vlarb_scopes, kMaxScopes, "vlarb-scopes");
    limit(policy_.sl2vl_scopes, kMaxScopes, "sl2vl-scopes");
    policy_.warnings = warnings_.list();
    return std::move(policy_);
  }

 private:
  template <class Parts>
  void limit(const Parts& parts, std::size_t most, std::string_view what) {
    if (parts.size() > most)
      errors_.add(parts[most].at, "QOS001", fmt::format("there are more than {} {}", most, what),
                  "join some, by listing several groups or ranges in one");
  }

  void choose_default(std::optional<LevelIndex> of_ulps) {
    const auto named = level_names_.index_of.find("default");
    if (named != level_names_.index_of.end()) {
      policy_.default_level = named->second;
    } else if (of_ulps) {
      policy_.default_level = *of_ulps;
    } else if (errors_.empty()) {
      errors_.add({}, "QOS008", "there is no default level",
                  R"(add a qos-level named DEFAULT, or "default : 0" in qos-ulps)");
    }
  }

  void miss(const Block& block, std::string_view what) {
    if (!block.has_errors)
      errors_.add(block.at, "QOS008", fmt::format("this {} has no {}", block.kind, what),
                  "add one");
  }

  Field required(const Block& block, std::string_view keyword) {
    Field field = gathered(block, keyword);
    if (field.items.empty()) miss(block, keyword);
    return field;
  }

  std::string define(const Block& block, Names& names, std::size_t index) {
    const Field field = required(block, "name");
    const Item* name = only_item(field, errors_);
    if (name == nullptr) return {};
    if (!names.index_of.try_emplace(lower_case(name->squeezed), index).second)
      warnings_.add(name->at, "QOS020",
                    fmt::format("an earlier {} is named {} too, so this one is never used",
                                names.kind, in_quotes(name->text)),
                    "rename one of them");
    return names.as_written.emplace_back(name->text);
  }

  std::uint32_t look_up(const Item& name, const Names& names) {
    const auto found = names.index_of.find(lower_case(name.squeezed));
    if (found != names.index_of.end()) return found->second;
    std::vector<std::string_view> known;
    if (!errors_.is_full()) known.assign(names.as_written.begin(), names.as_written.end());
    errors_.add(name.at, "QOS009", fmt::format("no {} {}", names.kind, in_quotes(name.text)),
                suggestion(name.text, known, fmt::format("define it in {}s", names.kind)));
    return 0;
  }

  std::vector<GroupIndex> groups_in(const Block& block, std::string_view keyword) {
    std::vector<GroupIndex> groups;
    for (const Item& name : gathered(block, keyword).items)
      groups.push_back(look_up(name, group_names_));
    return groups;
  }

  void add_node_type(const Item& item, Group& group) {
    const std::string type = lower_case(item.text);
    group.hosts |= type == "ca" || type == "all";
    group.switches |= type == "switch" || type == "all";
    group.routers |= type == "router" || type == "all";
    group.self |= type == "self";
    if (type != "ca" && type != "switch" && type != "router" && type != "all" && type != "self")
      errors_.add(item.at, "QOS002", "unknown node-type " + in_quotes(item.text),
                  "use CA, SWITCH, ROUTER, ALL or SELF");
  }

  Group group_of(const Block& block) {
    Group group{define(block, group_names_, policy_.groups.size()), block.at};
    group.guids = read_ranges(gathered(block, "port-guid"), kAnyNumber, errors_);
    group.pkeys = read_pkeys(gathered(block, "pkey"), errors_);
    for (const Item& item : gathered(block, "port-name").items) {
      const PortName& name = group.port_names.emplace_back(split_port_name(item.text, item.at));
      if (name.port == 0 || name.port == kNoPort)
        errors_.add(item.at, "QOS007", "the port of " + in_quotes(item.text) + " is out of range",
                    "use /P1 to /P254, or leave the port out, as for a switch");
    }
    for (const Item& item : gathered(block, "partition").items)
      group.partitions.push_back({item.text, item.at});
    for (const Item& item : gathered(block, "node-type").items) add_node_type(item, group);
    return group;
  }

  Level level_of(const Block& block) {
    Level level{define(block, level_names_, policy_.levels.size()), block.at};
    const auto number = [&](std::string_view keyword, Interval allowed) {
      return read_number(gathered(block, keyword), allowed, errors_);
    };
    level.sl = Sl{read_number(required(block, "sl"), {0, kSlCount - 1}, errors_).value_or(0)};
    if (const auto mtu = number("mtu-limit", {raw(kSmallestMtu), raw(kLargestMtu)}))
      level.mtu_limit = Mtu{*mtu};
    if (const auto rate = number("rate-limit", {kLowestRateCode, kHighestRateCode}))
      level.rate_limit = rate_with_code(*rate);
    if (const auto life = number("packet-life", {0, raw(kLongestLife)}))
      level.packet_life = PacketLife{*life};
    level.pkeys = read_pkeys(gathered(block, "pkey"), errors_);
    level.path_bits = read_ranges(gathered(block, "path-bits"), kLastPathBits, errors_);
    return level;
  }

  Rule rule_of(const Block& block) {
    const Field level = required(block, "qos-level-name");
    const Item* name = only_item(level, errors_);
    return {block.at,
            name == nullptr ? 0 : look_up(*name, level_names_),
            groups_in(block, "source"),
            groups_in(block, "destination"),
            read_ranges(gathered(block, "qos-class"), kLastQosClass, errors_),
            read_ranges(gathered(block, "service-id"), kAnyNumber, errors_),
            read_pkeys(gathered(block, "pkey"), errors_)};
  }

  // Stock OpenSM never looks these names up, so files that work there may have wrong ones.
  std::vector<GroupIndex> scope_groups(const Block& block, std::string_view keyword) {
    std::vector<GroupIndex> groups;
    for (const Item& name : gathered(block, keyword).items) {
      const auto found = group_names_.index_of.find(lower_case(name.squeezed));
      if (found != group_names_.index_of.end()) {
        groups.push_back(found->second);
      } else {
        warnings_.add(name.at, "QOS021",
                      fmt::format("no port-group {}, so the {} has no effect on it",
                                  in_quotes(name.text), block.kind),
                      "define it in port-groups");
      }
    }
    return groups;
  }

  void require_groups(const Block& block) {
    if (std::ranges::none_of(block.fields, [](const Field& field) {
          return field.keyword == "group" || field.keyword.starts_with("across");
        }))
      miss(block, "group or across");
  }

  VlarbScope vlarb_scope_of(const Block& block) {
    constexpr std::uint64_t kMostHighLimit = 255;
    require_groups(block);
    return {block.at,
            scope_groups(block, "group"),
            scope_groups(block, "across"),
            read_arbitration(gathered(block, "vlarb-high"), errors_),
            read_arbitration(gathered(block, "vlarb-low"), errors_),
            read_number(gathered(block, "vl-high-limit"), {0, kMostHighLimit}, errors_)};
  }

  Ranges port_numbers(const Field& field) {
    if (std::ranges::contains(field.items, "*", &Item::text)) return {};
    return read_ranges(field, kMaxPorts, errors_);
  }

  Sl2VlScope sl2vl_scope_of(const Block& block) {
    require_groups(block);
    Sl2VlScope scope{block.at,
                     scope_groups(block, "group"),
                     scope_groups(block, "across-from"),
                     scope_groups(block, "across-to"),
                     port_numbers(gathered(block, "from")),
                     port_numbers(gathered(block, "to")),
                     read_sl_to_vl(required(block, "sl2vl-table"), errors_)};
    for (const GroupIndex group : scope_groups(block, "across")) {
      scope.across_from.push_back(group);
      scope.across_to.push_back(group);
    }
    return scope;
  }

  Findings& errors_;
  Findings warnings_;
  Policy policy_;
  Names group_names_{"port-group"};
  Names level_names_{"qos-level"};
};

}  // namespace

PortName split_port_name(std::string_view text, Position at) {
  const std::size_t slash = text.rfind('/');
  const std::string_view ending =
      slash == std::string_view::npos ? "" : trimmed(text.substr(slash + 1));
  const std::string pattern(trimmed(text.substr(0, slash)));
  if (ending.starts_with('P') || ending.starts_with('p')) {
    if (ending.substr(1) == "*") return {pattern, std::nullopt, at};
    if (const auto number = parse_number(ending.substr(1)))
      return {pattern, std::min<std::uint64_t>(*number, kNoPort), at};
  }
  return {std::string(text), std::nullopt, at};
}

Result<Policy> parse_policy(std::string_view text, const std::string& file) {
  if (text.size() > kMaxPolicyBytes)
    return fail({"QOS001", fmt::format("the file is larger than {} MiB", kMaxPolicyBytes >> 20),
                 "name hosts by pattern or range", file});
  if (text.contains('\0'))
    return fail({"QOS001", "the file has NUL bytes, as UTF-16 has", "save it as UTF-8", file});
  Findings errors(file, kMostErrors);
  const Outline outline =
      outline_of(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), errors);
  Policy policy = Compiler(file, errors).compile(outline);
  if (!errors.empty()) return std::unexpected(errors.list());
  policy.stock_differences = stock_differences(file, text, outline);
  return policy;
}

}  // namespace lanewise::qos
