#include "qos/ulps.hpp"

#include <fmt/core.h>

#include <limits>

#include "qos/nearest.hpp"
#include "qos/values.hpp"

namespace lanewise::qos {
namespace {

enum class Selects : std::uint8_t { rest, services, pkeys, source, target, either_end };

struct Form {
  std::string_view words;
  Selects selects;
  Interval implied{};  // where the line has no numbers of its own
  std::uint64_t first_port = 0;
};

constexpr std::uint64_t kLastPort = 0xFFFF;
constexpr std::uint64_t kSdp = 0x10000;
constexpr std::uint64_t kTcp = 0x1060000;  // the service IDs of the RDMA connection manager
constexpr std::uint64_t kRds = kTcp + 18634;
constexpr std::uint64_t kIser = kTcp + 3260;

constexpr std::array<Form, 15> kForms{{{"default", Selects::rest},
                                       {"sdp", Selects::services, {kSdp, kSdp + kLastPort}},
                                       {"sdp, port-num", Selects::services, {}, kSdp},
                                       {"rds", Selects::services, {kRds, kRds}},
                                       {"rds, port-num", Selects::services, {}, kTcp},
                                       {"iser", Selects::services, {kIser, kIser}},
                                       {"iser, port-num", Selects::services, {}, kTcp},
                                       {"ipoib", Selects::pkeys, {kPkeyBase, kPkeyBase}},
                                       {"ipoib, pkey", Selects::pkeys},
                                       {"srp, target-port-guid", Selects::target},
                                       {"any, service-id", Selects::services},
                                       {"any, pkey", Selects::pkeys},
                                       {"any, target-port-guid", Selects::target},
                                       {"any, source-port-guid", Selects::source},
                                       {"any, source-target-port-guid", Selects::either_end}}};

const Form* form_of(const UlpLine& line, Findings& errors) {
  const bool has_selector = !line.selector.keyword.empty();
  const std::string words = line.protocol + (has_selector ? ", " + line.selector.keyword : "");
  const auto* const found = std::ranges::find(kForms, words, &Form::words);
  if (found != kForms.end()) return found;
  std::vector<std::string_view> known(kForms.size());
  std::ranges::transform(kForms, known.begin(), &Form::words);
  errors.add(has_selector ? line.selector.at : line.at, "QOS002",
             fmt::format("unexpected {} in qos-ulps", in_quotes(words)),
             suggestion(words, known, "use default, sdp, rds, iser, ipoib, srp or any"));
  return nullptr;
}

Ranges numbers_of(const UlpLine& line, const Form& form, Findings& errors) {
  if (line.selector.keyword.empty()) return Ranges({form.implied});
  if (form.selects == Selects::pkeys) return read_pkeys(line.selector, errors);
  if (form.first_port == 0)
    return read_ranges(line.selector, std::numeric_limits<std::uint64_t>::max(), errors);
  const Ranges ports = read_ranges(line.selector, kLastPort, errors);
  std::vector<Interval> services;
  for (const auto [first, last] : ports.intervals())
    services.push_back({form.first_port + first, form.first_port + last});
  return Ranges(std::move(services));
}

void add_rules(const UlpLine& line, const Form& form, LevelIndex level, Policy& policy,
               Findings& errors) {
  Rule rule{.at = line.at, .level = level, .is_ipoib = line.protocol == "ipoib"};
  Ranges numbers = numbers_of(line, form, errors);
  if (form.selects == Selects::services || form.selects == Selects::pkeys) {
    (form.selects == Selects::pkeys ? rule.pkeys : rule.service_ids) = std::move(numbers);
    policy.rules.push_back(std::move(rule));
    return;
  }
  const auto group = static_cast<GroupIndex>(policy.groups.size());
  policy.groups.push_back({"", line.at, std::move(numbers)});
  if (form.selects != Selects::target) policy.rules.emplace_back(rule).sources = {group};
  if (form.selects != Selects::source) policy.rules.emplace_back(rule).destinations = {group};
}

}  // namespace

std::optional<LevelIndex> add_ulp_rules(std::span<const UlpLine> lines, Policy& policy,
                                        Findings& errors) {
  std::array<std::optional<LevelIndex>, kSlCount> level_of_sl;
  std::optional<LevelIndex> default_level;
  for (const UlpLine& line : lines) {
    const std::uint8_t sl =
        read_number({"SL", line.sl.at, {line.sl}}, {0, kSlCount - 1}, errors).value_or(0);
    const Form* form = form_of(line, errors);
    if (form == nullptr) continue;
    if (!level_of_sl[sl]) {
      level_of_sl[sl] = policy.levels.size();
      policy.levels.push_back({fmt::format("SL {}", sl), line.at, Sl{sl}});
    }
    if (form->selects == Selects::rest) {
      default_level = level_of_sl[sl];
    } else {
      add_rules(line, *form, *level_of_sl[sl], policy, errors);
    }
  }
  return default_level;
}

}  // namespace lanewise::qos
