#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "routing/formats/snapshot.hpp"

namespace lanewise {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string hex(Guid guid) { return fmt::format("{:#018x}", raw(guid)); }

template <class Id>
std::string digits(std::span<const Id> ids) {
  std::string text;
  for (const Id id : ids) text += kSnapshotDigits.at(raw(id));
  return text;
}

OrderedJson to_json(const std::vector<ArbitrationEntry>& table) {
  OrderedJson entries = OrderedJson::array();
  for (const ArbitrationEntry& entry : table) entries.push_back({raw(entry.vl), entry.weight});
  return entries;
}

OrderedJson to_json(const std::vector<Guid>& guids) {
  OrderedJson list = OrderedJson::array();
  for (const Guid guid : guids) list.push_back(hex(guid));
  return list;
}

// Each element of a list has a line of its own, so that line-based tools are of use.
class SnapshotWriter {
 public:
  SnapshotWriter(const Snapshot& snapshot, const Sink& out)
      : snapshot_(snapshot), fabric_(snapshot.fabric), out_(out) {}

  void write() {
    out_(fmt::format("{{\n\"format\":\"{}\"", kSnapshotFormat));
    add("version", kSnapshotVersion);
    add("engine", snapshot_.engine);
    add("knows_vls", snapshot_.knows_vls);
    add_sa(snapshot_.sa);
    add_list("nodes", fabric_.nodes().size(), [&](std::size_t i) { return node(i); });
    add_list("cables", fabric_.ports().size(), [&](std::size_t i) { return cable(i); });
    if (snapshot_.tables) add_tables(*snapshot_.tables);
    out_("\n}\n");
  }

 private:
  // A description need not be UTF-8.
  void append(const OrderedJson& value) {
    out_(value.dump(-1, ' ', true, OrderedJson::error_handler_t::replace));
  }

  void start(std::string_view key) { out_(fmt::format(",\n\"{}\":", key)); }

  void add(std::string_view key, const OrderedJson& value) {
    start(key);
    append(value);
  }

  // Leaves out the elements that are null.
  void add_list(std::string_view key, std::size_t count,
                const std::function<OrderedJson(std::size_t)>& element) {
    start(key);
    out_("[");
    for (std::size_t i = 0, written = 0; i < count; ++i) {
      const OrderedJson value = element(i);
      if (value.is_null()) continue;
      start_element(written++);
      append(value);
    }
    out_("]");
  }

  void start_element(std::size_t index) { out_(index == 0 ? "\n" : ",\n"); }

  // The next two hold most of the file, and nothing that needs escaping.
  void add_forwarding(const Matrix<PortNumber>& forwarding) {
    start("forwarding");
    out_("[");
    std::string ports(2 * fabric_.lid_limit(), ' ');
    for_each_table(fabric_, forwarding, [&](SwitchIndex sw, SwitchTable table) {
      for (char* digit = ports.data(); const PortNumber port : table) {
        *digit++ = kSnapshotDigits[port >> 4U];
        *digit++ = kSnapshotDigits[port & 0xFU];
      }
      start_element(sw);
      out_(fmt::format(R"({{"switch":"{}","ports":"{}"}})", hex(fabric_.switches()[sw].guid),
                       ports));
    });
    out_("]");
  }

  void add_classes(std::span<const PathSls> classes) {
    start("classes");
    out_("[");
    for (std::size_t index = 0; const PathSls& paths : classes) {
      OrderedJson hints = OrderedJson::array();
      for (unsigned hint = 0; hint < kSlCount; ++hint) {
        if (paths.hints[hint]) hints.push_back(hint);
      }
      OrderedJson groups = OrderedJson::array();
      for (const std::uint32_t group : paths.group_of)
        groups.push_back(group == kNone ? OrderedJson() : OrderedJson(group));
      start_element(index++);
      out_(fmt::format(R"({{"hints":{},"groups":{},"sls":[)", hints.dump(), groups.dump()));
      for (std::size_t row = 0; row < paths.group_count(); ++row) {
        start_element(row);
        out_('"' + digits(paths.sls[row]) + '"');
      }
      out_("]}");
    }
    out_("]");
  }

  void add_sa(const SaSetup& sa) {
    add("manager", hex(sa.manager));
    add("options", OrderedJson(sa.options));
    if (sa.policy) add("policy", {{"file", sa.policy->file}, {"text", sa.policy->text}});
    add_list("partitions", sa.partitions.size(), [&](std::size_t i) {
      const SaSetup::Partition& partition = sa.partitions[i];
      return OrderedJson{{"pkey", partition.pkey},
                         {"name", partition.name},
                         {"sl", raw(partition.sl)},
                         {"full", to_json(partition.full)},
                         {"limited", to_json(partition.limited)}};
    });
  }

  void add_tables(const InstalledTables& tables) {
    add_forwarding(tables.forwarding);
    add("assumed", tables.assumed);
    if (tables.lanes) {
      add("knows_arbitration", tables.knows_arbitration);
      add("inlets", tables.lanes->inlet_count);
      add_list("profiles", tables.lanes->profiles.size(),
               [&](std::size_t i) { return profile(tables.lanes->profiles[i]); });
    }
    add("classes_are_by_hint", tables.classes_are_by_hint);
    add_classes(tables.classes);
    if (tables.groups)
      add_list("multicast", tables.groups->size(),
               [&](std::size_t i) { return group((*tables.groups)[i]); });
  }

  [[nodiscard]] OrderedJson end(PortIndex index) const {
    const Port& port = fabric_.port(index);
    return OrderedJson::array({hex(fabric_.nodes()[port.node].guid), port.number});
  }

  [[nodiscard]] OrderedJson node(std::size_t index) const {
    const Node& from = fabric_.nodes()[index];
    const bool is_switch = from.kind == NodeKind::switch_node;
    OrderedJson ports = OrderedJson::array();
    for (const Port& port : fabric_.ports().subspan(from.first_port, from.port_count + 1U)) {
      if (port.number == 0 ? !is_switch : port.peer == kNone) continue;
      OrderedJson& to = ports.emplace_back(OrderedJson{{"number", port.number},
                                                       {"vls", port.lanes.vls},
                                                       {"high_entries", port.lanes.high_entries},
                                                       {"low_entries", port.lanes.low_entries}});
      if (!is_switch || port.number == 0) {
        to["guid"] = hex(port.address.guid);
        to["lid"] = raw(port.address.lid);
        to["lmc"] = port.address.lmc;
      }
      if (!snapshot_.mtus.empty()) to["mtu"] = snapshot_.mtus[from.first_port + port.number];
      if (snapshot_.tables && snapshot_.tables->lanes) {
        to["inlet"] = snapshot_.tables->lanes->inlet_of[from.first_port + port.number];
        to["profile"] = snapshot_.tables->lanes->profile_of[from.first_port + port.number];
      }
    }
    return {{"guid", hex(from.guid)},
            {"kind", kSnapshotNodeKinds.at(raw(from.kind))},
            {"name", from.name},
            {"port_count", from.port_count},
            {"ports", std::move(ports)}};
  }

  [[nodiscard]] OrderedJson cable(PortIndex index) const {
    const Port& port = fabric_.port(index);
    if (port.peer == kNone || port.peer < index) return nullptr;
    return {{"from", end(index)},
            {"to", end(port.peer)},
            {"width", port.rate.width},
            {"speed", name_of(port.rate.speed)}};
  }

  static OrderedJson profile(const PortProfile& from) {
    OrderedJson maps = OrderedJson::array();
    for (const SlToVl& map : from.by_inlet) maps.push_back(digits<Vl>(map));
    return {{"sl2vl", std::move(maps)},
            {"high", to_json(from.arbitration.high)},
            {"low", to_json(from.arbitration.low)}};
  }

  [[nodiscard]] OrderedJson group(const MulticastGroup& from) const {
    OrderedJson ports = OrderedJson::array();
    for (const PortIndex port : from.tree) ports.push_back(end(port));
    return {{"mlid", raw(from.mlid)},
            {"sl", from.sl == kNoSl ? OrderedJson() : OrderedJson(raw(from.sl))},
            {"ports", std::move(ports)}};
  }

  const Snapshot& snapshot_;
  const Fabric& fabric_;
  const Sink& out_;
};

}  // namespace

void write_snapshot(const Snapshot& snapshot, const Sink& out) {
  SnapshotWriter(snapshot, out).write();
}

}  // namespace lanewise
