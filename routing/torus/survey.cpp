#include "routing/torus/survey.hpp"

#include <fmt/format.h>

#include "routing/torus/datelines.hpp"
#include "routing/torus/discovery.hpp"

namespace lanewise::torus {
namespace {

using Place = TorusLayout::Place;

constexpr unsigned kAttempts = 32;

SwitchIndex switch_with(const Fabric& fabric, Guid guid) {
  const PortIndex port = fabric.find_port(guid, 0);
  const bool is_switch = port != kNone && fabric.port(port).node < fabric.switch_count();
  return is_switch ? fabric.port(port).node : kNone;
}

Placement place_around(const Fabric& fabric, const Neighbours& neighbours,
                       std::span<const Axis> axes, std::span<const Place> known) {
  Start start{std::vector<Cell>(fabric.switch_count(), kNone)};
  for (const auto& [guid, cell] : known) {
    if (const SwitchIndex sw = switch_with(fabric, guid); sw != kNone) {
      start.cell_of[sw] = cell;
    } else {
      start.reserved.push_back(cell);
    }
  }
  Effort effort(neighbours.size());
  return place_switches(neighbours, axes, start, kAttempts, effort);
}

// The first whose switches are all there, as stock chooses; or else the one that lacks the fewest.
const TorusConf::Seed* best_seed(const Fabric& fabric, const TorusConf& conf) {
  const auto best = std::ranges::min_element(conf.seeds, {}, [&](const TorusConf::Seed& seed) {
    return std::ranges::count_if(
        seed.places, [&](const Place& place) { return switch_with(fabric, place.guid) == kNone; });
  });
  return best == conf.seeds.end() ? nullptr : &*best;
}

// A spur or an extra cable is a stray in every layout. A wrong layout has many more.
bool is_much_better(const Fit& fit, const Fit& than) {
  return 2 * fit.strays < than.strays && fit.cost() < than.cost();
}

bool is_absurd(const Fit& fit) { return 4 * fit.strays > fit.links + 3; }

std::string name_some(const Fabric& fabric, std::span<const SwitchIndex> switches) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const SwitchIndex sw : switches.first(std::min(kMostNamed, switches.size())))
    names.push_back(in_quotes(fabric.switches()[sw].name));
  if (switches.size() > kMostNamed)
    names.push_back(fmt::format("{} more", switches.size() - kMostNamed));
  return fmt::to_string(fmt::join(names, ", "));
}

std::vector<unsigned> radices_of(std::span<const Axis> axes) {
  std::vector<unsigned> radices;
  for (const Axis& axis : axes) radices.push_back(axis.radix);
  while (!radices.empty() && radices.back() == 1) radices.pop_back();
  return radices;
}

// The first of the seed's switches that the layout has somewhere else, in words.
std::optional<std::string> disagreement(const TorusConf::Seed& seed, const TorusLayout& layout) {
  for (const auto& [guid, cell] : seed.places) {
    const auto actual = layout.cell_of(guid);
    if (!actual || *actual == cell) continue;
    return fmt::format("puts switch {:#x} at ({}), not at ({})", raw(guid),
                       fmt::join(layout.coordinates(cell), ","),
                       fmt::join(layout.coordinates(*actual), ","));
  }
  return std::nullopt;
}

class Surveyor {
 public:
  Surveyor(const Fabric& fabric, const TorusConf& conf) : fabric_(fabric), conf_(conf) {}

  Survey afresh() && {
    const Neighbours neighbours = neighbours_in(fabric_);
    if (const auto placement = place_afresh(neighbours)) {
      result_.layout = layout_of(fabric_, *placement, seeded_);
      result_.layout->sl_bits = sl_bits_for(placement->axes);
    }
    return std::move(*this).checked();
  }

  Survey from(TorusLayout remembered) && {
    result_.source = "remembered";
    const bool has_news = std::ranges::any_of(
        fabric_.switches(), [&](const Node& node) { return !remembered.cell_of(node.guid); });
    const unsigned sl_bits = remembered.sl_bits;
    result_.layout = has_news ? extended(remembered) : std::move(remembered);
    result_.layout->sl_bits = sl_bits;
    return std::move(*this).checked();
  }

 private:
  // A fabric that was first seen while it was powering up outgrows the shape that it had then.
  TorusLayout extended(const TorusLayout& remembered) {
    const Neighbours neighbours = neighbours_in(fabric_);
    const Placement kept = place_around(fabric_, neighbours, remembered.axes, remembered.places);
    if (kept.fit.strays > 0) {
      Surveyor other(fabric_, conf_);
      const auto fresh = other.place_afresh(neighbours);
      if (fresh && is_much_better(fresh->fit, kept.fit)) {
        result_ = std::move(other.result_);
        return layout_of(fabric_, *fresh, other.seeded_);
      }
    }
    return layout_of(fabric_, kept, remembered.places);
  }

  std::optional<Placement> place_afresh(const Neighbours& neighbours) {
    result_.source = "found from the cables";
    if (conf_.axes.empty()) return find_torus(fabric_, neighbours);
    const TorusConf::Seed* seed = best_seed(fabric_, conf_);
    std::vector<Place> places = seed != nullptr ? seed->places : std::vector<Place>{};
    Placement given = place_around(fabric_, neighbours, conf_.axes, places);
    if (given.fit.strays > 0) {
      auto found = find_torus(fabric_, neighbours);
      if (found ? is_much_better(found->fit, given.fit) : is_absurd(given.fit)) {
        reject_file(given.fit);
        return found;
      }
    }
    result_.source = "from the file";
    std::ranges::sort(places, {}, &Place::guid);
    seeded_ = std::move(places);
    return given;
  }

  void reject_file(const Fit& fit) {
    is_rejected_ = true;
    result_.warnings.push_back(
        {"TOR003",
         fmt::format(
             "the file is not used, since {} of {} links between switches do not fit it{}{}",
             fit.strays, fit.links, fit.spurs.empty() ? "" : " and it has no place for ",
             name_some(fabric_, fit.spurs)),
         "correct its radices and seeds, or remove it", conf_.where});
  }

  Survey checked() && {
    if (result_.layout && !conf_.axes.empty() && !is_rejected_) check_file(*result_.layout);
    return std::move(result_);
  }

  void check_file(const TorusLayout& layout) {
    const auto agrees = [&](const TorusConf::Seed& seed) {
      return !disagreement(seed, layout) &&
             std::ranges::any_of(seed.places, [&](const Place& place) {
               return layout.cell_of(place.guid).has_value();
             });
    };
    const auto in_force = std::ranges::find_if(conf_.seeds, agrees);
    if (radices_of(conf_.axes) != radices_of(layout.axes) ||
        (in_force == conf_.seeds.end() && !conf_.seeds.empty())) {
      result_.warnings.push_back(
          {"TOR005",
           fmt::format("the file differs from the {} in force, which is kept so that no SL moves",
                       layout.shape()),
           "correct the file, or ask for a fresh routing to apply it", conf_.where});
      return;
    }
    for (const TorusConf::Seed& seed : conf_.seeds) check_seed(seed, *in_force, layout);
  }

  void check_seed(const TorusConf::Seed& seed, const TorusConf::Seed& in_force,
                  const TorusLayout& layout) {
    if (const auto how = disagreement(seed, layout)) {
      result_.warnings.push_back(
          {"TOR004",
           fmt::format(
               "the seed of switch {:#x} disagrees with that of switch {:#x} ({}), which is "
               "in force: it {}",
               raw(seed.places[0].guid), raw(in_force.places[0].guid), in_force.where, *how),
           "correct its links or datelines, as stock torus-2QoS would move SLs on changing over",
           seed.where});
      return;
    }
    for (const Place& place : seed.places) {
      if (switch_with(fabric_, place.guid) != kNone) continue;
      result_.warnings.push_back(
          {"TOR006", fmt::format("the seed's switch {:#x} is not in the fabric", raw(place.guid)),
           "check that this is a switch's node GUID; routing goes on without it", seed.where});
      return;
    }
  }

  const Fabric& fabric_;
  const TorusConf& conf_;
  Survey result_;
  std::vector<Place> seeded_;  // by ascending GUID
  bool is_rejected_ = false;
};

}  // namespace

Survey survey(const Fabric& fabric, const TorusConf& conf, std::optional<TorusLayout> remembered) {
  Surveyor surveyor(fabric, conf);
  return remembered ? std::move(surveyor).from(std::move(*remembered))
                    : std::move(surveyor).afresh();
}

}  // namespace lanewise::torus
