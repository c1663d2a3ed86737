#include "tools/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "page_assets.hpp"
#include "tools/analysis/figures.hpp"
#include "tools/analysis/lane_sets.hpp"
#include "tools/report/markup.hpp"
#include "tools/report/picture.hpp"

namespace lanewise::page {
namespace {

using Row = std::vector<std::string>;

std::string number(std::uint64_t value) { return fmt::to_string(fmt::group_digits(value)); }

// Cells are markup already.
std::string table(std::string_view id, const Row& heads, const std::vector<Row>& rows) {
  std::string html =
      fmt::format("<table id=\"{}\"><tr><th>{}</th></tr>\n", id, fmt::join(heads, "</th><th>"));
  for (const Row& row : rows)
    html += fmt::format("<tr><td>{}</td></tr>\n", fmt::join(row, "</td><td>"));
  return html + "</table>\n";
}

// The least of 1, 2, 5, 10, 20 and so on that is at least `value`.
std::uint64_t round_up(std::uint64_t value) {
  for (std::uint64_t power = 1;; power *= 10) {
    for (const std::uint64_t digit : {1, 2, 5}) {
      if (digit * power >= value) return digit * power;
    }
  }
}

// Bar n counts the values from n * `step` on.
std::string histogram(std::string_view id, std::span<const std::uint64_t> counts,
                      std::uint64_t step, std::string_view counted, std::string_view axis) {
  constexpr double kLeft = 80;
  constexpr double kWidth = 480;
  constexpr double kTop = 26;
  constexpr double kHeight = 160;
  if (counts.empty()) return fmt::format("<p id=\"{}\" class=\"note\">No {}.</p>\n", id, counted);
  const std::uint64_t tick = round_up((std::ranges::max(counts) + 3) / 4);
  const std::uint64_t top =
      std::max<std::uint64_t>(1, (std::ranges::max(counts) + tick - 1) / tick) * tick;
  const auto y_of = [&](std::uint64_t count) {
    return kTop + kHeight * (1 - static_cast<double>(count) / static_cast<double>(top));
  };
  std::string svg = fmt::format(
      R"(<svg id="{}" class="histogram" role="img" viewBox="0 0 580 226"><text class="scale" )"
      R"(x="{}" y="8">{}</text><text x="{}" y="222">{}</text>)",
      id, kLeft - 6, counted, kLeft + kWidth / 2, axis);
  for (std::uint64_t count = 0; count <= top; count += tick) {
    svg += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                       R"(<text class="scale" x="{3}" y="{2:.1f}">{4}</text>)",
                       kLeft, kLeft + kWidth, y_of(count), kLeft - 6, number(count));
  }
  const double pitch = kWidth / static_cast<double>(counts.size());
  const std::size_t labelled =
      round_up((counts.size() + (step == 1 ? 15 : 5)) / (step == 1 ? 16 : 6));
  for (std::size_t bar = 0; bar < counts.size(); ++bar) {
    const double x = kLeft + pitch * static_cast<double>(bar);
    const std::string range =
        number(bar * step) + (step == 1 ? "" : " to " + number((bar + 1) * step - 1));
    // A bar that is not empty must show, however short.
    const double y = std::min(y_of(counts[bar]), y_of(0) - (counts[bar] > 0 ? 1 : 0));
    svg += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}">)"
                       "<title>{}: {} {}</title></rect>\n",
                       x + pitch * 0.06, y, pitch * 0.88, y_of(0) - y, range, number(counts[bar]),
                       counted);
    if (bar % labelled == 0) {
      svg += fmt::format(R"(<text x="{:.1f}" y="202">{}</text>)", x + (step == 1 ? pitch / 2 : 0),
                         number(bar * step));
    }
  }
  return svg + "</svg>\n";
}

std::string load_histogram(const Fabric& fabric, std::span<const std::uint64_t> load,
                           std::uint64_t most) {
  constexpr std::uint64_t kMostBars = 30;
  const std::uint64_t step = round_up(most / kMostBars + 1);
  std::vector<std::uint64_t> counts;
  for (PortIndex port = 0; port < load.size(); ++port) {
    if (!fabric.is_trunk(port)) continue;
    counts.resize(most / step + 1);
    ++counts[load[port] / step];
  }
  return histogram("load", counts, step, "cables", "host pairs on a cable, each direction apart");
}

std::string lanes_table(const InstalledTables& tables, const Judgement& judgement) {
  std::vector<Row> rows;
  const auto add = [&](std::string name, SlSet sls) {
    VlSet vls;
    for (unsigned sl = 0; sl < kSlCount; ++sl) vls |= sls[sl] ? judgement.trunk_vls[sl] : VlSet{};
    rows.push_back({std::move(name), listed(sls), listed(vls)});
  };
  for (const PathSls& paths : tables.classes)
    add(rows.empty() ? "default" : "hint " + listed(paths.hints), paths.in_use());
  if (rows.empty()) {
    SlSet assumed;
    for (unsigned sl = 0; sl < kSlCount; ++sl) assumed[sl] = judgement.trunk_vls[sl].any();
    add("assumed", assumed);
  }
  return table("lanes", {"Class", "SLs", "VLs between switches"}, rows);
}

std::string busiest_table(const Fabric& fabric, const Figures& figures) {
  std::vector<Row> rows;
  for (const auto& [index, host_pairs] : figures.busiest) {
    const Port& port = fabric.port(index);
    rows.push_back({escaped(fabric.describe(index)), escaped(fabric.describe(port.peer)),
                    fmt::format("{}x{}", port.rate.width, name_of(port.rate.speed)),
                    number(host_pairs)});
  }
  return table("busiest", {"From", "To", "Rate", "Host&#160;pairs"}, rows);
}

std::string findings_of(const Subject& subject) {
  const Fabric& fabric = subject.snapshot.fabric;
  const Judgement& judgement = subject.judgement;
  std::string html;
  if (!judgement.findings.empty()) {
    html += "<h2>Findings</h2><ul id=\"findings\">";
    for (const Diagnostic& finding : judgement.findings)
      html += fmt::format("<li>{}</li>\n", escaped(to_string(finding)));
    html += "</ul>\n";
  }
  std::vector<Row> steps;
  for (const Buffer buffer : judgement.loop) {
    const PortIndex port = buffer / kSlCount;
    steps.push_back({number(steps.size() + 1), escaped(fabric.describe(port)),
                     escaped(fabric.describe(fabric.port(port).peer)), number(buffer % kSlCount)});
  }
  if (!steps.empty()) html += table("loop", {"Step of the loop", "From", "To", "VL"}, steps);
  return html;
}

std::string heading_of(const Subject& subject, const Figures& figures) {
  const bool is_safe = subject.judgement.is_safe();
  std::string html =
      fmt::format("<h1>{}</h1>\n<p id=\"verdict\" class=\"verdict {}\">{}</p>\n",
                  shown(subject.title), is_safe ? "safe" : "unsafe",
                  is_safe ? "Safe: every port is reached, and there is no credit loop."
                          : "Not safe: see the findings below.");
  for (const std::string& note : subject.notes)
    html += fmt::format("<p class=\"note\">{}</p>\n", escaped(note));
  for (const std::string& assumed : subject.judgement.assumed)
    html += fmt::format("<p class=\"note\">Assumed: {}.</p>\n", escaped(assumed));
  html += "<dl class=\"figures\">";
  const auto add = [&](std::string_view name, const std::string& value) {
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  };
  if (!subject.snapshot.engine.empty()) add("Engine", shown(subject.snapshot.engine));
  add("Switches", number(subject.snapshot.fabric.switch_count()));
  add("End ports", number(figures.summary.end_ports));
  add("Cables between switches", number(figures.cables));
  add("Most host pairs on one", number(figures.summary.max_load));
  add("Hops over the fewest", fmt::format("{:.3f}", figures.summary.stretch));
  add("Bisection, of line rate", fmt::format("{:.0f}%", 100 * figures.bisection));
  return html + "</dl>\n";
}

}  // namespace

std::string write_page(const Subject& subject) {
  const Fabric& fabric = subject.snapshot.fabric;
  const InstalledTables& tables = *subject.snapshot.tables;
  const Judgement& judgement = subject.judgement;
  const Figures figures = figures_of(fabric, tables.forwarding, judgement.load);
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{} &#8211; Lanewise</title>
<style>{}</style></head>
<body>
{}{}<h2>Fabric</h2>
{}<div class="columns">
<section><h2>Load</h2>{}</section>
<section><h2>Hops</h2>{}</section>
<section><h2>Busiest cables, for their rates</h2>{}</section>
<section><h2>Lanes</h2>{}</section>
</div>
<script>{}</script>
</body></html>
)",
      shown(subject.title), kStyle, heading_of(subject, figures), findings_of(subject),
      draw_fabric(fabric, lay_out(fabric, subject.torus), judgement),
      load_histogram(fabric, judgement.load, figures.summary.max_load),
      histogram("hops", hop_histogram(fabric, tables.forwarding), 1, "host pairs",
                "cables between switches on the way"),
      busiest_table(fabric, figures), lanes_table(tables, judgement), kScript);
}

}  // namespace lanewise::page
