#include "plugins/sa_generations.hpp"

#include <fmt/core.h>

#include "plugins/opensm/capture.hpp"
#include "plugins/opensm/lock.hpp"
#include "plugins/opensm/log.hpp"
#include "plugins/opensm/sa_engine.hpp"
#include "plugins/opensm/sa_ports.hpp"
#include "plugins/opensm/sa_tables.hpp"

namespace lanewise {
namespace {

std::shared_ptr<const qos::Policy> policy_of(const sa::Resolver& resolver) {
  return resolver.policy ? resolver.policy->shared_policy() : nullptr;
}

}  // namespace

std::shared_ptr<const sa::Resolver> SaGenerations::current() const {
  const std::scoped_lock lock(current_mutex_);
  return current_;
}

void SaGenerations::publish(std::shared_ptr<const sa::Resolver> next) {
  const std::scoped_lock lock(current_mutex_);
  current_.swap(next);
}

void SaGenerations::warn_of_engine(const std::string& name, const sa::SlTable& sls,
                                   const Fabric& fabric, const qos::Policy* policy) {
  if (!has_warned_of_direction_ && sls.differs_by_direction(fabric)) {
    has_warned_of_direction_ = true;
    opensm::log_warnings(
        osm_, {{"SA021",
                fmt::format("engine {} gives a path another SL than its way back, but a "
                            "connection uses one SL both ways, so replies can deadlock",
                            name),
                "paths are still answered as reversible; lanewise-lash has no such risk"}});
  }
  if (policy == nullptr) return;
  const auto merged = sls.merged(policy->named_sls());
  if (merged != std::exchange(merged_sls_, merged) && merged)
    opensm::log_warnings(
        osm_, {{"SA023",
                fmt::format("engine {} gives the policy's SLs {} and {} the same SL, so their "
                            "levels share lanes",
                            name, raw(merged->first), raw(merged->second)),
                "lanewise-lash keeps levels apart", policy->file}});
}

Result<sa::PathSl> SaGenerations::path_sl_in_force(const Fabric& fabric,
                                                   const qos::Policy* policy) {
  const osm_routing_engine* engine = osm_.routing_engine_used;
  if (engine == nullptr || engine->path_sl == nullptr || fabric.switch_count() == 0)
    return sa::PathSl();
  if (sa::PathSl own = own_sls_(*engine)) return own;
  return opensm::copy_path_sls(*engine, fabric).transform([&](sa::SlTable copy) -> sa::PathSl {
    warn_of_engine(in_quotes(engine->name), copy, fabric, policy);
    return [table = std::make_shared<const sa::SlTable>(std::move(copy))](
               Sl hint, Lid from, Lid to) { return table->path_sl(hint, from, to); };
  });
}

void SaGenerations::rebuild(const std::shared_ptr<const qos::Policy>& policy, bool has_new_routes) {
  const auto last = current();
  // An older generation must not outlive a failure, as the switches have moved on.
  try {
    std::optional<opensm::Lock> lock(std::in_place, osm_);
    const auto capture = opensm::capture_subnet(osm_);
    auto path_sl = capture.and_then([&](const opensm::Capture& subnet) -> Result<sa::PathSl> {
      return has_new_routes ? path_sl_in_force(subnet.fabric, policy.get()) : last->path_sl;
    });
    if (!path_sl) {
      publish(nullptr);
      opensm::log_errors(osm_, path_sl.error());
      opensm::log_alarm(osm_, {"SA022", "stock OpenSM answers path queries, and without the policy",
                               "see the error before this one in OpenSM's log"});
      return;
    }
    qos::Roster roster = opensm::capture_roster(osm_.subn, capture->fabric);
    // Ports that came after the last routing have neither routes nor SLs.
    if (!has_new_routes)
      std::erase_if(roster.ends, [&](const qos::End& end) {
        const qos::EndIndex known = roster_.find(end.address.guid);
        return known == kNone || roster_.ends[known].address.lid != end.address.lid ||
               roster_.ends[known].address.lmc != end.address.lmc;
      });
    sa::Resolver next{
        std::make_shared<sa::PathTables>(opensm::capture_path_tables(osm_, capture->fabric)),
        std::make_shared<sa::Directory>(opensm::capture_directory(osm_.subn, roster)),
        std::make_shared<sa::GuidTable>(opensm::capture_guids(osm_.subn, roster)),
        nullptr,
        std::move(*path_sl),
        opensm::capture_sa_settings(osm_.subn, options_)};
    lock.reset();
    roster_ = std::move(roster);
    bind(next, policy);
  } catch (...) {
    publish(nullptr);
    throw;
  }
}

// Publishes `next` too. A warning is logged when it first arises.
void SaGenerations::bind(sa::Resolver& next, const std::shared_ptr<const qos::Policy>& policy) {
  next.policy = policy ? std::make_shared<qos::BoundPolicy>(policy, roster_) : nullptr;
  publish(std::make_shared<sa::Resolver>(next));
  std::set<std::string> warnings;
  for (const Diagnostic& warning : policy ? next.policy->warnings() : Diagnostics()) {
    const std::string key = warning.where + warning.message;
    if (!logged_warnings_.contains(key)) opensm::log_warnings(osm_, {warning});
    warnings.insert(key);
  }
  logged_warnings_ = std::move(warnings);
  opensm::log_warnings(osm_, names_.update(roster_, next.policy.get()));
}

void SaGenerations::renew(const std::shared_ptr<const qos::Policy>& policy) {
  const std::scoped_lock lock(renewal_mutex_);
  rebuild(policy, true);
}

void SaGenerations::renew_cables() {
  const std::scoped_lock lock(renewal_mutex_);
  if (const auto last = current()) rebuild(policy_of(*last), false);
}

void SaGenerations::renew_names() {
  const std::scoped_lock lock(renewal_mutex_);
  const auto last = current();
  if (!last) return;
  if (const opensm::Lock subnet_lock(osm_); !opensm::update_names(osm_.subn, roster_)) return;
  sa::Resolver next = *last;
  bind(next, policy_of(*last));
}

void SaGenerations::renew_aliases() {
  const std::scoped_lock lock(renewal_mutex_);
  const auto last = current();
  if (!last) return;
  auto next = std::make_shared<sa::Resolver>(*last);
  const opensm::Lock subnet_lock(osm_);
  next->guids = std::make_shared<sa::GuidTable>(opensm::capture_guids(osm_.subn, roster_));
  publish(std::move(next));
}

std::optional<std::pair<std::string, std::string>> SaGenerations::take_moves() {
  const std::scoped_lock lock(renewal_mutex_);
  const auto after = current();
  if (!after) return std::nullopt;
  const auto earlier = std::exchange(announced_policy_, policy_of(*after));
  if (!earlier || *earlier == policy_of(*after)) return std::nullopt;
  sa::Resolver before = *after;
  before.policy = *earlier ? std::make_shared<qos::BoundPolicy>(*earlier, roster_, 0) : nullptr;
  const sa::PolicyMoves moves = policy_moves(before, *after, roster_);
  if (moves.moves.empty() && moves.is_complete) return std::nullopt;
  return std::pair(fmt::format("the edited QoS policy moves the SLs of {}{} pairs of ports",
                               moves.is_complete ? "" : "at least ", moves.port_pairs),
                   describe(moves, roster_));
}

}  // namespace lanewise
