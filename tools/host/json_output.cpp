#include <nlohmann/json.hpp>

#include "tools/host/output.hpp"

namespace lanewise::host {
namespace {

using Json = nlohmann::ordered_json;

Json limit_or_null(Count limit) { return limit == kUnlimited ? Json() : Json(limit); }

Json listed(const Diagnostics& diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& one : diagnostics) {
    list.push_back({{"code", one.code},
                    {"where", one.where},
                    {"message", one.message},
                    {"remedy", one.remedy}});
  }
  return list;
}

std::string printed(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string as_json(const LimitReport& report) {
  Json limits = Json::array();
  for (const LimitChange& change : report.changes) {
    const auto& whole = change.whole;
    limits.push_back(
        {{"device", change.device},
         {"resource", change.resource},
         {"used", change.used},
         {"was", limit_or_null(change.before)},
         {"limit", limit_or_null(change.after)},
         {"share_of", whole ? Json{{"count", whole->count}, {"source", whole->source}} : Json()}});
  }
  return printed({{"cgroup", report.cgroup},
                  {"dry_run", report.dry_run},
                  {"limits", limits},
                  {"warnings", listed(report.warnings)}});
}

std::string as_json(const UsageReport& report) {
  Json usage = Json::array();
  for (const UsageRow& row : report.rows) {
    usage.push_back({{"cgroup", row.cgroup},
                     {"device", row.device},
                     {"resource", row.resource},
                     {"used", row.used},
                     {"limit", limit_or_null(row.limit)},
                     {"effective_limit", limit_or_null(row.effective_limit)}});
  }
  return printed({{"usage", usage}, {"warnings", listed(report.warnings)}});
}

std::string as_json(const NamesReport& report) {
  Json names = Json::array();
  for (const Name& name : report.names) {
    const bool absent = name.state == NameState::absent;
    names.push_back({{"guid", guid_text(name.guid)},
                     {"device", absent ? Json() : Json(name.device)},
                     {"description", absent ? Json() : Json(name.description)},
                     {"state", state_text(name.state)},
                     {"pin", name.pattern ? Json(*name.pattern) : Json()}});
  }
  return printed({{"names", names},
                  {"warnings", listed(report.warnings)},
                  {"problems", listed(report.problems)}});
}

}  // namespace lanewise::host
