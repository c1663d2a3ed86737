#include "tools/analysis/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "routing/tables/lane_collector.hpp"

namespace lanewise {
namespace {

std::string named(const Node& node) {
  return fmt::format("{} ({:#x})", in_quotes(node.name), raw(node.guid));
}

std::string spelt(LinkRate rate) { return fmt::format("{}x{}", rate.width, name_of(rate.speed)); }
std::string spelt(PortNumber entry) { return entry == kNoPort ? "none" : std::to_string(entry); }
std::string spelt(Sl sl) { return sl == kNoSl ? "none" : std::to_string(raw(sl)); }
std::string spelt(const Address& address) {
  return address.lmc == 0 ? std::to_string(raw(address.lid))
                          : fmt::format("{} (LMC {})", raw(address.lid), address.lmc);
}

// By port of `from`: the same port in `to`, or kNone.
std::vector<PortIndex> twins_of(const Fabric& from, const Fabric& to) {
  std::vector<PortIndex> twins;
  for (const Node& node : from.nodes()) {
    const PortIndex first = to.find_port(node.guid, 0);
    const Node* twin = first == kNone ? nullptr : &to.nodes()[to.port(first).node];
    for (unsigned number = 0; number <= node.port_count; ++number) {
      const bool is_there =
          twin != nullptr && twin->kind == node.kind && number <= twin->port_count;
      twins.push_back(is_there ? first + number : kNone);
    }
  }
  return twins;
}

class Comparison {
 public:
  Comparison(const Snapshot& before, const Snapshot& after, std::size_t most_examples)
      : before_(before),
        after_(after),
        old_(before.fabric),
        new_(after.fabric),
        new_port_(twins_of(old_, new_)),
        most_examples_(most_examples) {}

  Changes run() && {
    compare_cabling(old_, new_, new_port_, "gone");
    compare_cabling(new_, old_, twins_of(new_, old_), "new");
    compare_ports();
    if (!before_.engine.empty() && !after_.engine.empty() && before_.engine != after_.engine) {
      note(changes_.settings, [&] {
        return fmt::format("engine {} -> {}", in_quotes(before_.engine), in_quotes(after_.engine));
      });
    }
    compare_setups(before_.sa, after_.sa);
    if (both_have("tables", before_.tables.has_value(), after_.tables.has_value()))
      compare_tables(*before_.tables, *after_.tables);
    return std::move(changes_);
  }

 private:
  struct LidPair {
    Lid before;
    Lid after;
  };

  template <class Words>
  void note(ChangeList& list, Words&& words, std::uint64_t count = 1) {
    list.count += count;
    list.is_complete = list.examples.size() < most_examples_;
    if (list.is_complete) list.examples.push_back(words());
  }

  bool both_have(std::string_view what, bool before, bool after) {
    if (before != after) changes_.not_compared.emplace_back(what);
    return before && after;
  }

  [[nodiscard]] std::string owner_of(Lid lid) const { return new_.describe(new_.port_with(lid)); }

  // What `one` has and `other` lacks.
  void compare_cabling(const Fabric& one, const Fabric& other, std::span<const PortIndex> twins,
                       std::string_view verdict) {
    for (const Node& node : one.nodes()) {
      if (twins[node.first_port] == kNone)
        note(changes_.nodes, [&] { return fmt::format("{}: {}", verdict, named(node)); });
    }
    for (PortIndex port = 0; port < one.ports().size(); ++port) {
      const PortIndex peer = one.port(port).peer;
      if (peer == kNone || peer < port) continue;
      if (twins[port] != kNone && twins[peer] != kNone &&
          other.port(twins[port]).peer == twins[peer])
        continue;
      note(changes_.cables, [&] {
        return fmt::format("{}: {} - {}", verdict, one.describe(port), one.describe(peer));
      });
    }
  }

  void compare_ports() {
    for (PortIndex index = 0; index < old_.ports().size(); ++index) {
      if (new_port_[index] == kNone) continue;
      const Port& was = old_.port(index);
      const Port& is = new_.port(new_port_[index]);
      const std::string& name = new_.nodes()[is.node].name;
      if (was.number == 0 && old_.nodes()[was.node].name != name) {
        note(changes_.names, [&] {
          return fmt::format("{} -> {}", named(old_.nodes()[was.node]), in_quotes(name));
        });
      }
      if (was.peer != kNone && index < was.peer && is.peer != kNone &&
          new_port_[was.peer] == is.peer && was.rate != is.rate) {
        note(changes_.cables, [&] {
          return fmt::format("{} -> {}: {} - {}", spelt(was.rate), spelt(is.rate),
                             new_.describe(new_port_[index]), new_.describe(is.peer));
        });
      }
      if (was.address.lid != kNoLid && is.address.lid != kNoLid)
        compare_addresses(new_port_[index], was.address, is.address);
    }
  }

  void compare_addresses(PortIndex port, const Address& was, const Address& is) {
    if (was.lid != is.lid || was.lmc != is.lmc) {
      note(changes_.lids,
           [&] { return fmt::format("{}: {} -> {}", new_.describe(port), spelt(was), spelt(is)); });
    }
    for (unsigned offset = 0; offset < std::min(was.lid_count(), is.lid_count()); ++offset)
      lids_.push_back({was.lid_at(offset), is.lid_at(offset)});
  }

  void compare_setups(const SaSetup& was, const SaSetup& is) {
    if (!both_have("options and policy", !was.options.empty(), !is.options.empty())) return;
    // An option that only one of the two sets may well have its default in both.
    for (const auto& option : was.options) {
      const auto twin = is.options.find(option.first);
      if (twin == is.options.end() || twin->second == option.second) continue;
      note(changes_.settings, [&] {
        return fmt::format("{}: {} -> {}", in_quotes(option.first), in_quotes(option.second),
                           in_quotes(twin->second));
      });
    }
    if ((was.policy ? was.policy->text : "") != (is.policy ? is.policy->text : ""))
      note(changes_.settings, [] { return "the QoS policy"; });
  }

  void compare_tables(const InstalledTables& was, const InstalledTables& is) {
    compare_routes(was.forwarding, is.forwarding);
    if (both_have("path SLs", !was.classes.empty(), !is.classes.empty())) {
      compare_classes(was, is);
    }
    if (both_have("SL2VL tables", was.lanes.has_value(), is.lanes.has_value())) {
      compare_lanes(*was.lanes, *is.lanes,
                    both_have("arbitration", was.knows_arbitration, is.knows_arbitration));
    }
    if (both_have("multicast", was.groups.has_value(), is.groups.has_value()))
      compare_groups(*was.groups, *is.groups);
  }

  void compare_classes(const InstalledTables& was, const InstalledTables& is) {
    if (!was.classes_are_by_hint || !is.classes_are_by_hint) {
      for (unsigned i = 0; i < std::min(was.classes.size(), is.classes.size()); ++i)
        compare_sls(i, was.classes[i], is.classes[i]);
      return;
    }
    std::set<std::pair<const PathSls*, const PathSls*>> done;
    for (std::uint8_t hint = 0; hint < kSlCount; ++hint) {
      const PathSls* one = was.class_of(Sl{hint});
      const PathSls* other = is.class_of(Sl{hint});
      if (one != nullptr && other != nullptr && done.emplace(one, other).second)
        compare_sls(hint, *one, *other);
    }
  }

  void compare_routes(const Matrix<PortNumber>& was, const Matrix<PortNumber>& is) {
    std::vector<std::pair<SwitchIndex, SwitchIndex>> switches;
    for (SwitchIndex sw = 0; sw < old_.switch_count(); ++sw) {
      const PortIndex twin = new_port_[old_.port_index(sw, 0)];
      if (twin != kNone) switches.emplace_back(sw, new_.port(twin).node);
    }
    for (const LidPair& lid : lids_) {
      for (const auto& sw : switches) {
        const PortNumber from = was[raw(lid.before)][sw.first];
        const PortNumber to = is[raw(lid.after)][sw.second];
        if (from == to) continue;
        note(changes_.routes, [&] {
          return fmt::format("{} to {}: port {} -> {}", in_quotes(new_.switches()[sw.second].name),
                             owner_of(lid.after), spelt(from), spelt(to));
        });
      }
    }
  }

  void compare_sls(unsigned hint, const PathSls& was, const PathSls& is) {
    // LIDs that share a group in both snapshots change alike.
    struct Kin {
      LidPair sample;
      std::uint64_t count;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, Kin> by_groups;
    for (const LidPair& lid : lids_) {
      const std::pair groups(was.group_of[raw(lid.before)], is.group_of[raw(lid.after)]);
      ++by_groups.try_emplace(groups, Kin{lid, 0}).first->second.count;
    }
    std::vector<Kin> kins;
    kins.reserve(by_groups.size());
    for (const auto& entry : by_groups) kins.push_back(entry.second);
    for (const Kin& to : kins) {
      for (const Kin& from : kins) {
        const Sl old_sl = was.between(from.sample.before, to.sample.before);
        const Sl new_sl = is.between(from.sample.after, to.sample.after);
        const std::uint64_t pairs = to.count * (from.count - (&from == &to ? 1 : 0));
        if (old_sl == new_sl || pairs == 0) continue;
        const auto words = [&] {
          return fmt::format("class {}, {} to {}{}: SL {} -> {}", hint, owner_of(from.sample.after),
                             owner_of(to.sample.after),
                             pairs > 1 ? fmt::format(" and {} like it", pairs - 1) : "",
                             spelt(old_sl), spelt(new_sl));
        };
        note(changes_.sls, words, pairs);
      }
    }
  }

  [[nodiscard]] bool is_in_use(PortIndex twin) const {
    return twin != kNone && (new_.port(twin).peer != kNone || new_.port(twin).number == 0);
  }

  void compare_lanes(const LaneTables& was, const LaneTables& is, bool with_arbitration) {
    PortIndex last = kNone;
    for (std::uint32_t node = 0; node < old_.nodes().size(); ++node) {
      for (const auto& [in, out] : turns_in(old_, node)) {
        const PortIndex twin = new_port_[out];
        if (out == last || !is_in_use(new_port_[in]) || !is_in_use(twin)) continue;
        const bool same_map = was.sl_to_vl(in, out) == is.sl_to_vl(new_port_[in], twin);
        if (same_map &&
            (!with_arbitration || was.profile(out).arbitration == is.profile(twin).arbitration))
          continue;
        last = out;
        note(changes_.lanes, [&] {
          return fmt::format("{}: {}", new_.describe(twin), same_map ? "arbitration" : "SL2VL");
        });
      }
    }
  }

  void compare_groups(std::span<const MulticastGroup> was, std::span<const MulticastGroup> is) {
    const auto note_group = [&](const MulticastGroup& group, std::string_view what) {
      note(changes_.multicast, [&] { return fmt::format("LID {:#x}: {}", raw(group.mlid), what); });
    };
    for (const MulticastGroup& group : was) {
      const auto twin = std::ranges::find(is, group.mlid, &MulticastGroup::mlid);
      if (twin == is.end()) {
        note_group(group, "gone");
      } else if (group.sl != twin->sl && group.sl != kNoSl && twin->sl != kNoSl) {
        note_group(group, fmt::format("SL {} -> {}", spelt(group.sl), spelt(twin->sl)));
      } else if (!std::ranges::equal(group.tree, twin->tree, {},
                                     [&](PortIndex port) { return new_port_[port]; })) {
        note_group(group, "another tree");
      }
    }
    for (const MulticastGroup& group : is) {
      if (!std::ranges::contains(was, group.mlid, &MulticastGroup::mlid)) note_group(group, "new");
    }
  }

  const Snapshot& before_;
  const Snapshot& after_;
  const Fabric& old_;
  const Fabric& new_;
  std::vector<PortIndex> new_port_;  // by old port
  std::size_t most_examples_;
  std::vector<LidPair> lids_;  // of the end ports that both have
  Changes changes_;
};

}  // namespace

std::vector<std::pair<std::string_view, const ChangeList*>> Changes::lists() const {
  return {{"nodes", &nodes}, {"cables", &cables},       {"names", &names},
          {"lids", &lids},   {"routes", &routes},       {"sls", &sls},
          {"lanes", &lanes}, {"multicast", &multicast}, {"settings", &settings}};
}

bool Changes::any() const {
  return std::ranges::any_of(lists(), [](const auto& list) { return list.second->count > 0; });
}

Changes compare(const Snapshot& before, const Snapshot& after, std::size_t most_examples) {
  return Comparison(before, after, most_examples).run();
}

}  // namespace lanewise
