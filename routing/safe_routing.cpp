#include "routing/safe_routing.hpp"

#include <exception>

#include "routing/lanes/scoped_tables.hpp"
#include "routing/repair/successors.hpp"
#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

// The engine's own tables have shorter paths than mended ones, so they win where it is close.
constexpr double kAboutAsGood = 1.05;

template <class Work>
auto caught(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& error) {
    return fail({"RTE001", std::string("routing stopped: ") + error.what(),
                 "check free memory; if there is enough, report this with the fabric's topology"});
  }
}

// Each step keeps or improves what those before it have found, until there is a routing.
class Router {
 public:
  Router(const Fabric& fabric, const RoutingSettings& settings, const Engine& engine)
      : fabric_(fabric), settings_(settings), engine_(engine) {}

  Result<SafeRouting> route(const Routed* previous, Renewal renewal) {
    const bool is_ours = previous != nullptr && previous->pins.engine == engine_.name;
    if (!is_ours || renewal == Renewal::fresh || has_too_many_layers(previous->pins))
      attempt(Method::fresh, [&] { return engine_.route(fabric_, settings_, ""); });
    if (!best_ && is_ours) follow(*previous, renewal == Renewal::stopgap);
    if (!best_) fall_back(is_ours ? &previous->pins : nullptr);
    if (!best_) return std::unexpected(std::move(setbacks_));
    best_->setbacks = std::move(setbacks_);
    pin(is_ours && best_->method != Method::fresh ? &previous->pins : nullptr);
    return std::move(*best_);
  }

 private:
  // The operator has asked for this by lowering the cap.
  [[nodiscard]] bool has_too_many_layers(const Pins& pins) const {
    return settings_.max_layers <
           std::min<std::size_t>(pins.max_layers, pins.classes.front().sl_of_layer.size());
  }

  void follow(const Routed& previous, bool is_stopgap) {
    const Pins& pins = previous.pins;
    is_outgrown_ = !is_stopgap && is_outgrown(pins, fabric_);
    bool has_gained = is_outgrown_ || (pins.is_last_resort && !is_stopgap);
    attempt(Method::repaired, [&] {
      return keep(engine_, pins).transform([&](Proposal kept) {
        Carried carried = carry_over(previous, fabric_);
        if (is_stopgap) carried.new_trunks.clear();
        has_gained = has_gained || !carried.new_trunks.empty();
        return repaired(fabric_, std::move(kept), std::move(carried));
      });
    });
    if (best_ && best_->routes.forwarding == previous.routes.forwarding)
      best_->method = Method::unchanged;
    if (best_ && !has_gained && (is_stopgap || best_->widening != Widening::single_lane)) return;
    attempt(Method::replanned, [&] {
      return keep(engine_, pins).and_then([&](const Proposal& kept) -> Result<Proposal> {
        auto proposal =
            replanned(fabric_, settings_, engine_, is_outgrown_ ? hosted_part(pins) : pins, kept);
        if (!proposal) return std::unexpected(Diagnostics{});
        return std::move(*proposal);
      });
    });
  }

  // It leans on nothing of the engine that has failed.
  void fall_back(const Pins* pins) {
    attempt(Method::last_resort, [&]() -> Result<Proposal> {
      if (pins == nullptr)
        return route_single_lane(fabric_, settings_).transform([](Routes routes) {
          return Proposal{std::move(routes)};
        });
      return keep(lash_engine(), *pins).transform([&](Proposal kept) {
        route_in_single_lane(fabric_, kept.routes);
        kept.routes.hint_mask = pins->hint_mask;
        kept.memory = pins->memory;
        return kept;
      });
    });
    if (!best_) return;
    setbacks_.push_back(
        {"RTE002",
         "using single-lane routes instead, which are safe but may be longer and less balanced",
         "report the error above with the fabric's topology"});
  }

  [[nodiscard]] Result<Proposal> keep(const Engine& engine, const Pins& pins) const {
    Result<Proposal> kept = engine.keep(fabric_, settings_, pins);
    if (kept) settle_layers(fabric_, pins, *kept);
    return kept;
  }

  void attempt(Method method, const std::function<Result<Proposal>()>& propose) {
    Result<SafeRouting> routing = caught([&] {
      return propose().and_then([&](Proposal proposal) { return verified(std::move(proposal)); });
    });
    if (!routing) {
      for (const Diagnostic& problem : routing.error()) {
        if (setbacks_.empty() || setbacks_.back().message != problem.message)
          setbacks_.push_back(problem);
      }
    } else if (!best_ || peak_use(fabric_, routing->proof.load()) <=
                             kAboutAsGood * peak_use(fabric_, best_->proof.load())) {
      best_ = std::move(*routing);
      best_->method = method;
    }
  }

  // The policy's SL2VL scopes are no reason to give up a routing.
  [[nodiscard]] Result<Proof> scoped_proof(Proposal& proposal) const {
    Routes& routes = proposal.routes;
    const std::vector<SlMapScope>& scopes = settings_.lanes.scopes.sl_maps;
    if (!scopes.empty()) {
      LaneTables plain = std::exchange(
          routes.lanes, scoped_tables(fabric_, settings_.lanes, routes, proposal.warnings));
      Result<Proof> proof = Proof::of(fabric_, routes, settings_.threads);
      if (proof) return proof;
      routes.lanes = std::move(plain);
      proposal.warnings.push_back(
          {"QOS028", "no sl2vl-scope has effect, because of this: " + proof.error().front().message,
           "narrow the scopes", scopes.front().where});
    }
    return Proof::of(fabric_, routes, settings_.threads);
  }

  [[nodiscard]] Result<SafeRouting> verified(Proposal proposal) const {
    return scoped_proof(proposal).transform([&](Proof proof) {
      SafeRouting routing{std::move(proposal.routes), std::move(proof)};
      routing.warnings = std::move(proposal.warnings);
      routing.notes = std::move(proposal.notes);
      routing.pins.memory = std::move(proposal.memory);
      routing.widening = proposal.widening;
      return routing;
    });
  }

  void pin(const Pins* earlier) {
    Pins pins = pins_of(fabric_, best_->routes, earlier);
    pins.engine = engine_.name;
    pins.memory = std::move(best_->pins.memory);
    pins.is_last_resort = best_->method == Method::last_resort;
    pins.max_layers = settings_.max_layers;
    if (earlier != nullptr && !is_outgrown_) pins.planned_hosts = earlier->planned_hosts;
    best_->pins = std::move(pins);
  }

  const Fabric& fabric_;
  const RoutingSettings& settings_;
  const Engine& engine_;
  std::optional<SafeRouting> best_;
  Diagnostics setbacks_;
  bool is_outgrown_ = false;
};

}  // namespace

double peak_use(const Fabric& fabric, std::span<const std::uint64_t> load) {
  double peak = 0;
  for (PortIndex port = 0; port < load.size(); ++port) {
    if (load[port] > 0)
      peak = std::max(
          peak, static_cast<double>(load[port]) / fabric.port(port).rate.megabits_per_second());
  }
  return peak;
}

Result<SafeRouting> route_safely(const Fabric& fabric, const RoutingSettings& settings,
                                 const Engine& engine, const Routed* previous, Renewal renewal) {
  return Router(fabric, settings, engine).route(previous, renewal);
}

}  // namespace lanewise
