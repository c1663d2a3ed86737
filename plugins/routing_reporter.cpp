#include "plugins/routing_reporter.hpp"

#include <fmt/core.h>

#include <utility>

#include "plugins/opensm/log.hpp"
#include "plugins/state_events.hpp"
#include "routing/state/moves.hpp"

namespace lanewise {
namespace {

std::string describe_method(Method method, Widening widening) {
  if (method == Method::fresh) return "afresh";
  if (method == Method::unchanged) return "no path changed";
  if (method == Method::replanned) return "rebalanced, SLs kept";
  if (method == Method::last_resort) return "last resort";
  if (widening == Widening::none) return "repaired, SLs kept";
  return widening == Widening::single_lane ? "rebuilt from single-lane routes, SLs kept"
                                           : "repaired by moving whole paths too, SLs kept";
}

}  // namespace

void RoutingReporter::remark(const SafeRouting& routing) {
  const std::set<std::string> known = std::exchange(remarks_, {});
  const auto is_news = [&](const std::string& text) {
    return remarks_.insert(text).second && !known.contains(text);
  };
  for (const Diagnostic& warning : routing.warnings) {
    if (is_news(to_string(warning))) opensm::log_warnings(osm_, {warning});
  }
  for (const std::string& note : routing.notes) {
    if (is_news(note)) opensm::log_info(osm_, fmt::format("{}: {}", routing.pins.engine, note));
  }
}

void RoutingReporter::note(Installed installed) {
  routed_ = installed.routed;
  if (!replaced_) replaced_ = installed.replaced;
  unreported_ = std::move(installed);
}

void RoutingReporter::report(const Proof& proof) {
  const std::optional<Installed> installed = std::exchange(unreported_, std::nullopt);
  if (!installed) return;
  const auto& [fabric, routes, pins] = *routed_;
  opensm::log_info(osm_, fmt::format("{}: routed and verified in {:.1f} ms ({}): {}", pins.engine,
                                     installed->seconds * 1000,
                                     describe_method(installed->method, installed->widening),
                                     describe(fabric, routes, proof)));
  peak_use_ = peak_use(fabric, proof.load());
  if (installed->method == Method::fresh) peak_use_compared_ = peak_use_;
  if (installed->method == Method::replanned) peak_use_compared_ = 0;
  peak_use_compared_ = std::min(peak_use_compared_, peak_use_);
  if (!observer_) return;
  observer_({routed_,
             summarise(fabric, routes, proof),
             {proof.load().begin(), proof.load().end()},
             proof.sl0_is_safe(),
             installed->method,
             installed->seconds,
             installed->replaced ? count_moves(installed->replaced->pins, *routed_) : 0});
}

void RoutingReporter::announce_moves() {
  const std::shared_ptr<const Routed> replaced = std::exchange(replaced_, nullptr);
  if (!replaced) return;
  const std::uint64_t moves = count_moves(replaced->pins, *routed_);
  const std::string summary = fmt::format(
      "{}: the fresh routing has moved {} SLs, counting each class on each pair of switches",
      routed_->pins.engine, moves);
  if (moves == 0) {
    opensm::log_info(osm_, summary);
    return;
  }
  announce_moved_sls(state_, osm_, summary,
                     [replaced, routed = routed_] { return list_moves(replaced->pins, *routed); });
}

void RoutingReporter::advise(const Engine& engine, const RoutingSettings& settings) {
  // The trial takes as long as a fresh routing, so it is made only when the load has risen.
  constexpr double kRise = 1.1;
  constexpr double kMuch = 1.25;
  if (peak_use_ <= kRise * peak_use_compared_) return;
  peak_use_compared_ = peak_use_;
  const auto fresh = route_safely(routed_->fabric, settings, engine);
  if (!fresh) return;
  const double fresh_use = peak_use(routed_->fabric, fresh->proof.load());
  if (peak_use_ < kMuch * fresh_use) return;
  opensm::log_info(
      osm_,
      fmt::format("{}: a fresh routing would lower the busiest cable's load by {:.0f}%; in a "
                  "maintenance window, create {} and send opensm SIGHUP",
                  engine.name, 100 * (1 - fresh_use / peak_use_), state_.request_path().string()));
}

}  // namespace lanewise
