#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/host/output.hpp"

namespace lanewise::host {
namespace {

using Row = std::vector<std::string>;

std::string in_columns(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows)
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("{:{}}  ", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

// Users name their own cgroups, and root reads the result on a terminal.
std::string quoted_if_odd(const std::string& name) {
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  return std::ranges::all_of(name, is_plain) ? name : in_quotes(name);
}

std::string fullness(const UsageRow& row) {
  if (row.effective_limit == kUnlimited || row.effective_limit == 0) return "-";
  return fmt::format("{}%", std::int64_t{100} * row.used / row.effective_limit);
}

}  // namespace

std::string state_text(NameState state) {
  constexpr std::array kNames{"unpinned", "held", "drifted", "restored", "absent"};
  return kNames.at(raw(state));
}

std::string as_text(const LimitReport& report) {
  std::vector<Row> rows{{"DEVICE", "RESOURCE", "USED", "WAS", "LIMIT", "SHARE OF"}};
  for (const LimitChange& change : report.changes) {
    const auto& whole = change.whole;
    rows.push_back({change.device, change.resource, std::to_string(change.used),
                    count_text(change.before), count_text(change.after),
                    whole ? fmt::format("{} ({})", whole->count, whole->source) : "-"});
  }
  return in_columns(rows) + (report.dry_run ? "Dry run: nothing was written.\n" : "");
}

std::string as_text(const UsageReport& report) {
  if (report.rows.empty()) return "No cgroup with the rdma controller uses or limits a device.\n";
  std::vector<Row> rows{{"CGROUP", "DEVICE", "RESOURCE", "USED", "LIMIT", "EFFECTIVE", "FULL"}};
  for (const UsageRow& row : report.rows) {
    rows.push_back({quoted_if_odd(row.cgroup), row.device, row.resource, std::to_string(row.used),
                    count_text(row.limit), count_text(row.effective_limit), fullness(row)});
  }
  return in_columns(rows);
}

std::string as_text(const NamesReport& report) {
  std::vector<Row> rows{{"GUID", "DEVICE", "DESCRIPTION", "STATE", "PIN"}};
  for (const Name& name : report.names) {
    const bool absent = name.state == NameState::absent;
    rows.push_back({guid_text(name.guid), absent ? "-" : name.device,
                    absent ? "-" : in_quotes(name.description), state_text(name.state),
                    name.pattern ? in_quotes(*name.pattern) : "-"});
  }
  return in_columns(rows);
}

}  // namespace lanewise::host
