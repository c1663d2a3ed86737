#include "plugins/opensm/sa_engine.hpp"

#include <fmt/core.h>

namespace lanewise::opensm {
namespace {

using Grain = sa::SlTable::Grain;

constexpr std::uint8_t kAllBits = kSlCount - 1;

// An engine of which nothing is known is asked for every hint and every pair of LIDs.
constexpr std::ptrdiff_t kMostUnknownLids = 4'096;

// From the source of the stock engines.
struct Habits {
  Grain sources;
  Grain destinations;
  std::uint8_t hint_bits;  // those that may pass into the SL, all together
};

std::optional<Habits> habits_of(const osm_routing_engine& engine) {
  switch (engine.type) {
    case OSM_ROUTING_ENGINE_TYPE_LASH:
      return Habits{Grain::switch_node, Grain::switch_node, 0};
    case OSM_ROUTING_ENGINE_TYPE_TORUS_2QOS:
      return Habits{Grain::switch_node, Grain::switch_node, 8};
    case OSM_ROUTING_ENGINE_TYPE_NUE:
      return Habits{Grain::nothing, Grain::lid, kAllBits};
    case OSM_ROUTING_ENGINE_TYPE_DFSSSP:
      return Habits{Grain::lid, Grain::lid, kAllBits};
    default:
      return std::nullopt;
  }
}

}  // namespace

Result<sa::SlTable> copy_path_sls(const osm_routing_engine& engine, const Fabric& fabric) {
  const auto habits = habits_of(engine);
  const auto probe = [&](Lid source, Lid destination) {
    const auto ask = [&](std::uint8_t hint) {
      return engine.path_sl(engine.context, hint, cl_hton16(raw(source)),
                            cl_hton16(raw(destination))) &
             kAllBits;
    };
    sa::SlTable::ByHint sls{};
    const unsigned plain = ask(0);
    const unsigned bits = habits ? habits->hint_bits : 0;
    const bool passes =
        bits != 0 && (plain & bits) == 0 && ask(bits) == static_cast<int>(plain | bits);
    for (std::uint8_t hint = 0; hint < kSlCount; ++hint)
      sls[hint] = static_cast<Sl>(habits ? plain | (passes ? hint & bits : 0) : ask(hint));
    return sls;
  };
  std::ptrdiff_t lids = 0;
  for (const Port& port : fabric.ports()) lids += port.address.lid_count();
  std::optional<sa::SlTable> table;
  if (habits || lids <= kMostUnknownLids)
    table = sa::SlTable::copy(fabric, habits ? habits->sources : Grain::lid,
                              habits ? habits->destinations : Grain::lid, probe);
  if (table) return std::move(*table);
  return fail({"SA020",
               fmt::format("cannot copy the SLs of engine {}: the limits are {} LIDs and 256 ways "
                           "to treat hints",
                           in_quotes(engine.name), kMostUnknownLids),
               "set lanewise.sa=off"});
}

}  // namespace lanewise::opensm
