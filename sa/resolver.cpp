#include "sa/resolver.hpp"

#include "sa/limits.hpp"

namespace lanewise::sa {
namespace {

using Failure = std::optional<Reason>;

// Everything about one direction of a path but its SL.
class Leg {
 public:
  Leg(const Resolver& resolver, const Demands& demands, Endpoint from, Endpoint to)
      : resolver_(resolver),
        demands_(demands),
        from_(from),
        to_(to),
        source_((*resolver.directory)[from.end]),
        destination_((*resolver.directory)[to.end]) {}

  [[nodiscard]] Walk walk() const {
    return resolver_.tables->walk(source_.port, destination_.port, to_.lid);
  }

  // Fills in the level, and all of the path but its SL.
  Failure fit(const Walk& walk, Resolution& result) const {
    if (walk.end != Walk::End::arrived)
      return walk.end == Walk::End::loop ? Reason::forwarding_loop : Reason::no_route;
    match(result);
    result.path.switches = walk.switches;
    if (const Failure failure = fit_limits(walk, result.level, result.path)) return failure;
    return choose_pkey(result.level, result.path);
  }

  // Given that the other direction fits.
  [[nodiscard]] bool may_not_fit() const {
    return demands_.mtu || demands_.rate || demands_.packet_life ||
           (resolver_.policy && resolver_.policy->levels_name_pkeys());
  }

  [[nodiscard]] bool has_path_bits(const qos::Level* level) const {
    if (level == nullptr || level->path_bits.empty()) return true;
    const auto allows = [&](const Directory::Entry& port, Lid lid) {
      // A port that has none of the level's LIDs, such as a switch, keeps all of its own.
      return level->path_bits.contains(raw(lid) - raw(port.lid)) ||
             level->path_bits.intervals().front().first >= port.lid_count;
    };
    return allows(source_, from_.lid) && allows(destination_, to_.lid);
  }

  [[nodiscard]] Rate understood_rate(Rate rate, bool is_reversible) const {
    if (resolver_.settings.original_rates_only) return understood(rate, {true, false, false});
    rate = understood(rate, source_.rates);
    return is_reversible ? understood(rate, destination_.rates) : rate;
  }

 private:
  [[nodiscard]] const PkeyTable& own_pkeys() const { return resolver_.directory->pkeys(from_.end); }
  [[nodiscard]] const PkeyTable& far_pkeys() const { return resolver_.directory->pkeys(to_.end); }

  void match(Resolution& result) const {
    if (!resolver_.policy) return;
    if (!resolver_.policy->policy().rules.empty())
      result.rule = resolver_.policy->rule_for(resolver_.traits_of(demands_, from_.end, to_.end));
    result.level = &resolver_.policy->level_of(result.rule);
  }

  Failure fit_limits(const Walk& walk, const qos::Level* level, Path& path) const {
    Mtu mtu = walk.mtu;
    Rate rate = walk.rate;
    PacketLife life = resolver_.settings.subnet_timeout;
    if ((source_.prefers_1k_mtu || destination_.prefers_1k_mtu) && allows_1k_mtu(demands_.mtu))
      mtu = std::min(mtu, k1kMtu);
    if (level != nullptr) {
      mtu = std::min(mtu, level->mtu_limit);
      rate = std::min(rate, level->rate_limit);
      life = level->packet_life.value_or(life);
    }
    if (from_.end == to_.end) life = PacketLife{0};

    const auto granted_mtu = granted(mtu, demands_.mtu, kSmallestMtu);
    if (!granted_mtu) return Reason::mtu;
    const auto granted_rate = granted(rate, demands_.rate, kSlowestRate);
    if (!granted_rate) return Reason::rate;
    const auto granted_life = granted(life, demands_.packet_life, PacketLife{1});
    if (!granted_life) return Reason::packet_life;
    path.mtu = *granted_mtu;
    path.rate = *granted_rate;
    path.packet_life = *granted_life;
    return std::nullopt;
  }

  Failure choose_pkey(const qos::Level* level, Path& path) const {
    const bool level_has_pkeys = level != nullptr && !level->pkeys.empty() && !demands_.raw_traffic;
    if (demands_.pkey && !demands_.raw_traffic) {
      path.pkey = *demands_.pkey;
      if (!own_pkeys().shares(path.pkey, far_pkeys())) return Reason::no_pkey;
      if (level_has_pkeys && !level->pkeys.contains(base_of(path.pkey)))
        return Reason::pkey_not_in_level;
      return std::nullopt;
    }
    const auto shared = level_has_pkeys ? own_pkeys().lowest_shared(level->pkeys, far_pkeys())
                                        : own_pkeys().first_shared(far_pkeys());
    path.pkey = shared.value_or(Pkey{});
    if (shared || demands_.raw_traffic) return std::nullopt;
    return level_has_pkeys ? Reason::pkey_not_in_level : Reason::no_pkey;
  }

  const Resolver& resolver_;
  const Demands& demands_;
  Endpoint from_;
  Endpoint to_;
  const Directory::Entry& source_;
  const Directory::Entry& destination_;
};

class SlChoice {
 public:
  SlChoice(const Resolver& resolver, Lid source, Lid destination, Resolution& result)
      : resolver_(resolver), source_(source), destination_(destination), result_(result) {}

  Failure choose(std::optional<Sl> named) {
    if (result_.level != nullptr) {
      take(result_.level->sl, HintSource::policy);
    } else if (named) {
      // No policy stands in the way of any class, so any hint that leads to this SL will do.
      take(*named, HintSource::query);
      if (sl() != *named) take_first(HintSource::query, [&](Sl other) { return other == *named; });
    } else if (result_.path.pkey != Pkey{}) {
      take(resolver_.directory->sl_of_partition(result_.path.pkey), HintSource::partition);
    } else {
      take(Sl{0}, HintSource::none);
      take_first(HintSource::none, [&](Sl other) { return result_.there.carries(other); });
    }
    if (named && sl() != *named) {
      if (resolver_.settings.sl_conflict == SlConflict::refuse)
        return result_.level != nullptr ? Reason::sl_not_in_level : Reason::sl_not_routed;
      take(*named, HintSource::query);
      result_.sl_is_overridden = true;
    }
    return result_.there.carries(sl()) ? Failure() : Reason::sl_dropped;
  }

 private:
  [[nodiscard]] Sl sl() const { return result_.path.sl; }
  [[nodiscard]] Sl sl_for(Sl hint) const { return resolver_.sl_for(hint, source_, destination_); }

  void take(Sl hint, HintSource source) {
    result_.hint = hint;
    result_.hint_source = source;
    result_.path.sl = sl_for(hint);
  }

  template <class Test>
  void take_first(HintSource source, Test suits) {
    for (std::uint8_t hint = 0; hint < kSlCount; ++hint) {
      if (!suits(sl_for(Sl{hint}))) continue;
      take(Sl{hint}, source);
      return;
    }
  }

  const Resolver& resolver_;
  Lid source_;
  Lid destination_;
  Resolution& result_;
};

// A connection uses one SL and one MTU both ways, so the level of the way back has no say in them.
bool is_reversible(const Leg& back, Resolution& result) {
  result.back = back.walk();
  if (result.back.end != Walk::End::arrived || !result.back.carries(result.path.sl)) return false;
  if (back.may_not_fit()) {
    Resolution other;
    if (back.fit(result.back, other)) return false;
  }
  result.path.mtu = std::min(result.path.mtu, result.back.mtu);
  return true;
}

Failure resolve_into(Resolution& result, const Resolver& resolver, const Demands& demands,
                     Endpoint source, Endpoint destination) {
  const Leg there(resolver, demands, source, destination);
  result.there = there.walk();
  if (const Failure failure = there.fit(result.there, result)) return failure;
  if (!there.has_path_bits(result.level)) return Reason::path_bits;
  if (const Failure failure =
          SlChoice(resolver, source.lid, destination.lid, result).choose(demands.sl))
    return failure;

  Path& path = result.path;
  path.reversible = is_reversible(Leg(resolver, demands, destination, source), result);
  if (demands.reversible && !path.reversible) return Reason::not_reversible;
  path.rate = there.understood_rate(path.rate, path.reversible);
  if (demands.rate && granted(path.rate, demands.rate, kSlowestRate) != path.rate)
    return Reason::rate;
  if (demands.raw_traffic) path.pkey = Pkey{};
  return std::nullopt;
}

}  // namespace

qos::Traits Resolver::traits_of(const Demands& demands, EndIndex source,
                                EndIndex destination) const {
  return {source, destination, demands.qos_class, demands.service_id,
          demands.pkey || settings.match_pkey == MatchPkey::asked
              ? demands.pkey
              : directory->pkeys(source).first_shared(directory->pkeys(destination))};
}

[[gnu::flatten]] Resolution Resolver::resolve(const Demands& demands, Endpoint source,
                                              Endpoint destination) const {
  Resolution result;
  if (const Failure failure = resolve_into(result, *this, demands, source, destination))
    result.refusal = Refusal{*failure, result.path.sl};
  return result;
}

std::optional<Sl> Resolver::hint_for(const Demands& demands, Endpoint source,
                                     Endpoint destination) const {
  Resolution result;
  const Walk ideal{Walk::End::arrived, kLargestMtu, kFastestRate};
  if (Leg(*this, demands, source, destination).fit(ideal, result)) return std::nullopt;
  return result.level != nullptr ? result.level->sl : directory->sl_of_partition(result.path.pkey);
}

}  // namespace lanewise::sa
