#include "plugins/report_metrics.hpp"

#include <fmt/core.h>

namespace lanewise {
namespace {

std::string heading(std::string_view name, std::string_view help) {
  return fmt::format("# HELP lanewise_{0} {1}\n# TYPE lanewise_{0} {2}\n", name, help,
                     name.ends_with("_total") ? "counter" : "gauge");
}

template <class Value>
std::string metric(std::string_view name, std::string_view help, Value value) {
  return heading(name, help) + fmt::format("lanewise_{} {}\n", name, value);
}

std::string_view name_of(Method method) {
  switch (method) {
    case Method::fresh:
      return "fresh";
    case Method::unchanged:
      return "unchanged";
    case Method::repaired:
      return "repaired";
    case Method::replanned:
      return "replanned";
    case Method::last_resort:
      break;
  }
  return "last_resort";
}

std::string sa_metrics(const sa::Counts& counts) {
  std::string text =
      metric("sa_queries_total", "PathRecord and MultiPathRecord queries.", counts.queries) +
      metric("sa_answers_total", "Path records that were answered.", counts.records) +
      metric("sa_sl_overrides_total", "Paths answered with another SL than the query named.",
             counts.by_reason[raw(sa::Reason::sl_overridden)]) +
      heading("sa_refusals_total",
              "Paths that were refused, or queries where no one path is at fault.");
  for (std::size_t reason = 0; reason < raw(sa::Reason::sl_overridden); ++reason) {
    text += fmt::format("lanewise_sa_refusals_total{{reason=\"{}\"}} {}\n",
                        text_of(static_cast<sa::Reason>(reason)).name, counts.by_reason[reason]);
  }
  return text;
}

}  // namespace

MetricsFile::MetricsFile(BackgroundWriter& writer, std::filesystem::path path, CountSource counts,
                         std::chrono::milliseconds period)
    : writer_(writer),
      path_(std::move(path)),
      counts_(std::move(counts)),
      thread_([this, period](const std::stop_token& stop) { run(stop, period); }) {}

void MetricsFile::note(const RoutingReport& report) {
  const std::scoped_lock lock(mutex_);
  const Routed& routed = *report.routed;
  last_ = {routed.pins.engine, report.summary, routed.fabric.switch_count(), report.sl0_is_safe,
           report.seconds};
  ++routings_[{routed.pins.engine, report.method}];
  sls_moved_ += report.sls_moved;
}

void MetricsFile::note_sweep() {
  const std::scoped_lock lock(mutex_);
  swept_at_ = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  write_if_changed();
}

std::string MetricsFile::text() const {
  std::string text = metric("routing_timestamp_seconds", "When tables were last installed.",
                            swept_at_->time_since_epoch().count());
  if (last_) {
    text += heading("routings_total", "Routings that were verified and installed.");
    for (const auto& [kind, count] : routings_) {
      text += fmt::format("lanewise_routings_total{{engine=\"{}\",method=\"{}\"}} {}\n", kind.first,
                          name_of(kind.second), count);
    }
    text +=
        metric("routing_seconds", "Time of the last routing, with its proof.", last_->seconds) +
        metric("layers", "Layers of the default class.", last_->summary.layers) +
        metric("switches", "Switches that are routed.", last_->switches) +
        metric("end_ports", "Ports of hosts and routers.", last_->summary.end_ports) +
        metric("max_load", "The most pairs of host LIDs on one cable.", last_->summary.max_load) +
        metric("stretch", "Hops between hosts, over the fewest possible.", last_->summary.stretch) +
        metric("sl0_safe", "1 if hosts may use SL 0 without asking.", last_->sl0_is_safe ? 1 : 0) +
        metric("sl_moves_total", "SLs that routings moved, by class and pair of switches.",
               sls_moved_);
  }
  return counts_ ? text + sa_metrics(counts_()) : text;
}

void MetricsFile::write_if_changed() {
  if (!swept_at_) return;
  std::string now = text();
  if (now == written_) return;
  writer_.write(path_, [now] { return now; });
  written_ = std::move(now);
}

void MetricsFile::run(const std::stop_token& stop, std::chrono::milliseconds period) {
  std::condition_variable_any timer;
  std::unique_lock lock(mutex_);
  while (!timer.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
    try {
      write_if_changed();
    } catch (const std::bad_alloc&) {
      // The next period tries again.
      continue;
    }
  }
}

}  // namespace lanewise
