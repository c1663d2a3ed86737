#include "routing/torus/dimension_order.hpp"

#include <map>
#include <numeric>
#include <tuple>

namespace lanewise::torus {
namespace {

// After so many turns, every link is back at its first cable.
unsigned turn_period(const Lattice& lattice) {
  constexpr unsigned kLongest = 840;  // links of up to eight cables each
  unsigned period = 1;
  for (SwitchIndex sw = 0; sw < lattice.cells().size(); ++sw) {
    for (unsigned axis = 0; axis < lattice.grid().axis_count(); ++axis) {
      const auto cables = static_cast<unsigned>(lattice.cables(sw, axis, kUp).size());
      if (cables > 1) period = std::min(kLongest, std::lcm(period, cables));
    }
  }
  return period;
}

class Router {
 public:
  Router(const Fabric& fabric, const Lattice& lattice, const Datelines& datelines,
         std::span<const PortNumber> port_order)
      : fabric_(fabric),
        lattice_(lattice),
        grid_(lattice.grid()),
        datelines_(datelines),
        port_order_(port_order),
        period_(turn_period(lattice)),
        result_{{fabric.lid_limit(), fabric.switch_count(), kNoPort}} {}

  Forwarding route() && {
    for (SwitchIndex target = 0; target < fabric_.switch_count(); ++target) {
      if (lattice_.is_spur(target)) {
        result_.is_complete = false;
      } else {
        route_to(target);
      }
    }
    return std::move(result_);
  }

 private:
  // Where a LID stands in the queue for parallel cables, in which each switch ahead has `share`
  // places. So neighbours in any direction alternate, also where each has a single host.
  struct Turn {
    unsigned first;
    unsigned share;
  };

  [[nodiscard]] Way wanted_way(SwitchIndex sw, unsigned axis, unsigned goal) const {
    const unsigned here = lattice_.coordinate(sw, axis);
    const unsigned radix = grid_.radix(axis);
    // A ring of four is a square. Passing its sides in order loads them all alike, and closes no
    // loop.
    if (radix == 4 && (here ^ goal) == 2) return here % 2 == 0 ? kUp : kDown;
    const bool may_cross =
        datelines_.bit(axis) != 0 || !needs_dateline(radix) || !lattice_.is_whole(sw, axis);
    return (goal > here) == (may_cross && crosses_dateline(here, goal, radix)) ? kDown : kUp;
  }

  // By switch: its port along `axis` towards the coordinate `goal`.
  const std::vector<PortNumber>& ports_towards(unsigned axis, unsigned goal, Turn turn) {
    std::vector<PortNumber>& ports =
        known_[{axis, goal, turn.first % period_, turn.share % period_}];
    if (!ports.empty()) return ports;
    ports.assign(fabric_.switch_count(), kNoPort);
    for (SwitchIndex sw = 0; sw < ports.size(); ++sw) {
      if (lattice_.coordinate(sw, axis) == goal) continue;
      const auto way = lattice_.way_to(sw, axis, goal, wanted_way(sw, axis, goal));
      if (!way) {
        result_.is_complete = false;
        continue;
      }
      const auto cables = lattice_.cables(sw, axis, *way);
      const unsigned ahead = lattice_.hops(sw, axis, *way, goal) - 1;
      ports[sw] = cables[(turn.first + ahead * turn.share) % period_ % cables.size()];
    }
    return ports;
  }

  // Each axis overwrites the entries of the switches that are done with those before it.
  void fill(SwitchIndex target, Turn turn, std::span<PortNumber> entries) {
    const Cell cell = lattice_.cells()[target];
    for (unsigned axis = 0; axis < grid_.axis_count(); ++axis)
      turn.first += turn.share * lattice_.coordinate(target, axis);
    for (unsigned axis = 0; axis < grid_.axis_count(); ++axis) {
      const unsigned goal = lattice_.coordinate(target, axis);
      turn.first -= turn.share * goal;
      if (grid_.radix(axis) == 1) continue;
      const std::span<const PortNumber> ports = ports_towards(axis, goal, turn);
      const Cell stride = grid_.stride(axis);
      if (stride == 1) {
        std::ranges::copy(ports, entries.begin());
        continue;
      }
      for (Cell done = cell % stride; done < grid_.size(); done += stride) {
        if (const SwitchIndex sw = lattice_.owner(done); sw != kNone) entries[sw] = ports[sw];
      }
    }
  }

  void route_to(SwitchIndex target) {
    std::span<const PortNumber> last;
    const auto route_lids = [&](PortIndex end, Turn& turn) {
      const Address& address = fabric_.port(end).address;
      for (unsigned offset = 0; offset < address.lid_count(); ++offset, ++turn.first) {
        const auto entries = result_.ports[raw(address.lid_at(offset))];
        if (period_ == 1 && !last.empty()) {
          std::ranges::copy(last, entries.begin());
        } else {
          fill(target, turn, entries);
        }
        entries[target] = fabric_.port(fabric_.delivering_port(end)).number;
        last = entries;
      }
    };
    Turn of_switch{0, 1};
    route_lids(fabric_.port_index(target, 0), of_switch);
    Turn of_hosts{0, fabric_.host_lids_on(target)};
    hosts_.assign(fabric_.hosts_on(target).begin(), fabric_.hosts_on(target).end());
    if (!port_order_.empty()) {
      std::ranges::stable_sort(hosts_, {}, [&](PortIndex host) {
        return std::ranges::find(port_order_, fabric_.port(fabric_.port(host).peer).number);
      });
    }
    for (const PortIndex host : hosts_) route_lids(host, of_hosts);
  }

  const Fabric& fabric_;
  const Lattice& lattice_;
  const Grid& grid_;
  const Datelines& datelines_;
  std::span<const PortNumber> port_order_;
  unsigned period_;
  Forwarding result_;
  std::map<std::tuple<unsigned, unsigned, unsigned, unsigned>, std::vector<PortNumber>> known_;
  std::vector<PortIndex> hosts_;
};

}  // namespace

Forwarding route_in_dimension_order(const Fabric& fabric, const Lattice& lattice,
                                    const Datelines& datelines,
                                    std::span<const PortNumber> port_order) {
  return Router(fabric, lattice, datelines, port_order).route();
}

}  // namespace lanewise::torus
