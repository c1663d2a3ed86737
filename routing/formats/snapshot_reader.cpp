#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "routing/fabric/builder.hpp"
#include "routing/formats/cable_lists.hpp"
#include "routing/formats/scanner.hpp"
#include "routing/formats/snapshot.hpp"

namespace lanewise {
namespace {

using Json = nlohmann::json;

constexpr const char* kTakeAnother = "the snapshot is damaged; take another";

[[noreturn]] void damaged(std::string what) {
  refuse_input({"SNP003", std::move(what), kTakeAnother});
}

const Json::array_t& list(const Json& value) {
  if (!value.is_array()) damaged(fmt::format("a list is expected, not a {}", value.type_name()));
  return value.get_ref<const Json::array_t&>();
}

template <class T>
T integer(const Json& value, std::string_view what, std::uint64_t highest,
          std::uint64_t lowest = 0) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > highest ||
      value.get<std::uint64_t>() < lowest)
    damaged(fmt::format("{} is not a number from {} to {}", what, lowest, highest));
  return static_cast<T>(value.get<std::uint64_t>());
}

template <class T>
T member(const Json& object, const char* key, std::uint64_t highest, std::uint64_t lowest = 0) {
  return integer<T>(object.at(key), in_quotes(key), highest, lowest);
}

const std::string& string(const Json& value) { return value.get_ref<const std::string&>(); }

Guid guid(const Json& value) {
  Scanner in(string(value), "", "a GUID in hexadecimal");
  in.next_line();
  const Guid read{in.hex("GUID")};
  in.expect_end();
  return read;
}

std::vector<Guid> guids(const Json& value) {
  std::vector<Guid> read;
  for (const Json& each : list(value)) read.push_back(guid(each));
  std::ranges::sort(read);
  return read;
}

unsigned digit_value(char digit, unsigned highest) {
  static constexpr auto kValues = [] {
    std::array<std::uint8_t, UINT8_MAX + 1> values{};
    values.fill(UINT8_MAX);
    for (std::size_t value = 0; value < kSnapshotDigits.size(); ++value)
      values[kSnapshotDigits[value]] = value;
    return values;
  }();
  const unsigned value = kValues[static_cast<unsigned char>(digit)];
  if (value > highest) damaged(in_quotes({&digit, 1}) + " is no digit");
  return value;
}

// One character for each; '-' is kNoSl.
template <class Id>
void read_digits(const Json& value, std::span<Id> ids, unsigned highest) {
  const std::string& digits = string(value);
  if (digits.size() != ids.size())
    damaged(fmt::format("a row has {} digits, not {}", digits.size(), ids.size()));
  std::ranges::transform(digits, ids.begin(),
                         [&](char digit) { return static_cast<Id>(digit_value(digit, highest)); });
}

std::vector<PortNumber> bytes_in(std::string_view digits) {
  if (digits.size() % 2 != 0) damaged("a table has an odd number of digits");
  std::vector<PortNumber> bytes(digits.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = digit_value(digits[2 * i], 0xF) << 4U | digit_value(digits[2 * i + 1], 0xF);
  return bytes;
}

std::vector<ArbitrationEntry> read_arbitration(const Json& table) {
  std::vector<ArbitrationEntry> entries;
  for (const Json& entry : list(table)) {
    entries.push_back({integer<Vl>(entry.at(0), "a VL", kMaxDataVls),
                       integer<std::uint8_t>(entry.at(1), "a weight", UINT8_MAX)});
  }
  return entries;
}

// The line on which an element of one of the document's lists starts, or else the last line.
std::size_t line_of(std::string_view text, std::string_view section, std::size_t index) {
  std::size_t depth = 0;
  std::size_t elements = 0;
  std::string_view key;
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t start = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
      if (depth == 1) key = text.substr(start, at - start);
    } else if (text[at] == '{' || text[at] == '[') {
      if (depth++ == 2 && key == section && elements++ == index) break;
    } else if (text[at] == '}' || text[at] == ']') {
      --depth;
    }
  }
  return 1 + std::ranges::count(text.substr(0, at), '\n');
}

class SnapshotReader {
 public:
  SnapshotReader(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  Result<Snapshot> read() && {
    try {
      document_ = Json::parse(text_);
      read_document();
      return std::move(snapshot_);
    } catch (const Json::parse_error& error) {
      const std::size_t line = 1 + std::ranges::count(text_.substr(0, error.byte - 1), '\n');
      return fail({"SNP001",
                   error.byte > text_.size() ? "the file is cut short" : "this is not JSON",
                   kTakeAnother, fmt::format("{}:{}", source_, line)});
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      return fail({"SNP003", in_quotes(what.substr(what.find(' ') + 1)), kTakeAnother, where()});
    } catch (Unreadable& unreadable) {
      unreadable.problems.front().where = where();
      return std::unexpected(std::move(unreadable.problems));
    }
  }

 private:
  [[nodiscard]] std::string where() const {
    return fmt::format("{}:{}", source_, section_.empty() ? 1 : line_of(text_, section_, index_));
  }

  void for_each(const char* section, const std::function<void(const Json&)>& read_element) {
    const auto& elements = list(document_.at(section));
    section_ = section;
    for (index_ = 0; index_ < elements.size(); ++index_) read_element(elements[index_]);
    section_ = {};
  }

  [[nodiscard]] PortIndex port_at(const Json& node, const Json& port) const {
    const PortIndex index =
        snapshot_.fabric.find_port(guid(node), integer<PortNumber>(port, "a port", kMaxPorts));
    if (index == kNone)
      damaged(fmt::format("there is no port {} on {:#x}", port.dump(), raw(guid(node))));
    return index;
  }

  void read_document() {
    const auto format = document_.find("format");
    if (format == document_.end() || !format->is_string() || string(*format) != kSnapshotFormat)
      refuse_input({"SNP001", "this JSON is no snapshot", "take one with lanewise snapshot"});
    if (const auto version = member<std::uint64_t>(document_, "version", UINT64_MAX, 1);
        version > kSnapshotVersion) {
      refuse_input(
          {"SNP002",
           fmt::format("the snapshot has format version {}, and this release reads up to {}",
                       version, kSnapshotVersion),
           "use a newer lanewise"});
    }
    snapshot_.engine = string(document_.at("engine"));
    snapshot_.knows_vls = document_.at("knows_vls").get<bool>();
    read_sa();
    read_fabric();
    read_mtus();
    if (!document_.contains("forwarding")) return;
    snapshot_.tables.emplace();
    read_forwarding();
    for_each("assumed", [&](const Json& text) {
      // It is printed as it stands.
      if (!std::ranges::all_of(string(text), [](char c) { return c >= ' ' && c <= '~'; }))
        damaged("an assumption is not in printable ASCII");
      snapshot_.tables->assumed.push_back(string(text));
    });
    if (document_.contains("profiles")) read_lanes();
    snapshot_.tables->classes_are_by_hint = document_.at("classes_are_by_hint").get<bool>();
    for_each("classes", [&](const Json& paths) { read_class(paths); });
    if (!document_.contains("multicast")) return;
    snapshot_.tables->groups.emplace();
    for_each("multicast", [&](const Json& group) { read_group(group); });
  }

  void read_sa() {
    SaSetup& sa = snapshot_.sa;
    sa.manager = guid(document_.at("manager"));
    for (const auto& option : document_.at("options").items())
      sa.options[option.key()] = string(option.value());
    if (document_.contains("policy"))
      sa.policy = {plain_name(string(document_["policy"].at("file")), ""),
                   string(document_["policy"].at("text"))};
    for_each("partitions", [&](const Json& from) {
      sa.partitions.push_back({member<std::uint16_t>(from, "pkey", INT16_MAX),
                               string(from.at("name")), member<Sl>(from, "sl", kSlCount - 1),
                               guids(from.at("full")), guids(from.at("limited"))});
    });
  }

  void read_mtus() {
    constexpr std::uint8_t kLargest = 5;
    for_each("nodes", [&](const Json& node) {
      for (const Json& port : node.at("ports")) {
        if (!port.contains("mtu")) continue;
        snapshot_.mtus.resize(snapshot_.fabric.ports().size(), kLargest);
        snapshot_.mtus[port_at(node.at("guid"), port.at("number"))] =
            member<std::uint8_t>(port, "mtu", kLargest, 1);
      }
    });
  }

  struct KnownNode {
    std::uint32_t handle;
    PortNumber port_count;
  };

  static KnownNode read_node(const Json& node, FabricBuilder& builder) {
    const auto* kind = std::ranges::find(kSnapshotNodeKinds, string(node.at("kind")));
    if (kind == kSnapshotNodeKinds.end()) damaged("a node is no host, router or switch");
    const auto count = member<PortNumber>(node, "port_count", kMaxPorts);
    const std::uint32_t handle =
        builder.add_node(static_cast<NodeKind>(kind - kSnapshotNodeKinds.begin()),
                         guid(node.at("guid")), string(node.at("name")), count);
    const bool is_switch = *kind == kSnapshotNodeKinds.back();
    for (const Json& port : list(node.at("ports"))) {
      const FabricBuilder::PortRef ref{
          handle, member<PortNumber>(port, "number", count, is_switch ? 0 : 1)};
      builder.set_lanes(ref, {member<std::uint8_t>(port, "vls", kMaxDataVls, 1),
                              member<std::uint8_t>(port, "high_entries", UINT8_MAX),
                              member<std::uint8_t>(port, "low_entries", UINT8_MAX)});
      if (is_switch && ref.number != 0) continue;
      builder.set_address(ref, {guid(port.at("guid")), member<Lid>(port, "lid", kMaxUnicastLid),
                                member<std::uint8_t>(port, "lmc", kMaxLmc)});
    }
    return {handle, count};
  }

  void read_fabric() {
    FabricBuilder builder;
    std::map<Guid, KnownNode> nodes;
    for_each("nodes", [&](const Json& node) {
      if (index_ == kMaxUnicastLid) damaged("there are more nodes than a subnet has LIDs");
      if (!nodes.emplace(guid(node.at("guid")), read_node(node, builder)).second)
        damaged("an earlier node has the same GUID");
    });
    const auto end_at = [&](const Json& end) {
      const auto node = nodes.find(guid(end.at(0)));
      if (node == nodes.end()) damaged(fmt::format("there is no node {:#x}", raw(guid(end.at(0)))));
      return FabricBuilder::PortRef{
          node->second.handle,
          integer<PortNumber>(end.at(1), "a port", node->second.port_count, 1)};
    };
    for_each("cables", [&](const Json& cable) {
      const auto speed = lane_speed_named(string(cable.at("speed")));
      if (!speed) damaged("a speed is unknown");
      if (!builder.connect(end_at(cable.at("from")), end_at(cable.at("to")),
                           {member<std::uint8_t>(cable, "width", 12, 1), *speed}))
        damaged("a port has a second cable");
    });
    snapshot_.fabric = or_refuse(builder.build(), "");
  }

  void read_forwarding() {
    const Fabric& fabric = snapshot_.fabric;
    std::vector<std::vector<PortNumber>> rows(fabric.switch_count());
    if (list(document_.at("forwarding")).size() != rows.size())
      damaged("there is not one forwarding table for each switch");
    for_each("forwarding", [&](const Json& table) {
      if (guid(table.at("switch")) != fabric.switches()[index_].guid)
        damaged("the forwarding tables are not those of the switches, in the order of their GUIDs");
      rows[index_] = bytes_in(string(table.at("ports")));
      if (rows[index_].size() != fabric.lid_limit())
        damaged(
            fmt::format("a table has {} LIDs, not {}", rows[index_].size(), fabric.lid_limit()));
    });
    snapshot_.tables->forwarding =
        forwarding_of(fabric, std::vector<SwitchTable>(rows.begin(), rows.end()));
  }

  void read_lanes() {
    snapshot_.tables->knows_arbitration = document_.at("knows_arbitration").get<bool>();
    LaneTables& lanes = snapshot_.tables->lanes.emplace();
    lanes.inlet_count = member<unsigned>(document_, "inlets", kMaxPorts + 1, 1);
    for_each("profiles", [&](const Json& profile) {
      PortProfile& added = lanes.profiles.emplace_back();
      for (const Json& map : list(profile.at("sl2vl")))
        read_digits<Vl>(map, added.by_inlet.emplace_back(), raw(kDropVl));
      if (added.by_inlet.size() != lanes.inlet_count)
        damaged("there is not one map for each inlet");
      added.arbitration = {read_arbitration(profile.at("high")),
                           read_arbitration(profile.at("low"))};
    });
    if (lanes.profiles.empty()) damaged("there is no profile");
    lanes.inlet_of.resize(snapshot_.fabric.ports().size());
    lanes.profile_of.resize(snapshot_.fabric.ports().size());
    for_each("nodes", [&](const Json& node) {
      for (const Json& port : node.at("ports")) {
        const PortIndex index = port_at(node.at("guid"), port.at("number"));
        lanes.inlet_of[index] = member<Inlet>(port, "inlet", lanes.inlet_count - 1);
        lanes.profile_of[index] = member<std::uint16_t>(
            port, "profile", std::min<std::size_t>(lanes.profiles.size() - 1, UINT16_MAX));
      }
    });
  }

  void read_class(const Json& from) {
    PathSls& paths = snapshot_.tables->classes.emplace_back();
    for (const Json& hint : list(from.at("hints")))
      paths.hints.set(integer<std::size_t>(hint, "a hint", kSlCount - 1));
    const auto& rows = list(from.at("sls"));
    if (std::ranges::any_of(rows,
                            [&](const Json& row) { return string(row).size() != rows.size(); }))
      damaged("the SLs do not form a square");
    paths.sls = Matrix<Sl>(rows.size(), rows.size());
    for (std::size_t to = 0; to < rows.size(); ++to)
      read_digits(rows[to], paths.sls[to], raw(kNoSl));
    for (const Json& group : list(from.at("groups"))) {
      paths.group_of.push_back(group.is_null() || rows.empty()
                                   ? kNone
                                   : integer<std::uint32_t>(group, "a group", rows.size() - 1));
    }
    if (paths.group_of.size() != snapshot_.fabric.lid_limit())
      damaged("there is not one group for each LID");
  }

  void read_group(const Json& from) {
    MulticastGroup& group = snapshot_.tables->groups->emplace_back();
    group.mlid = member<Lid>(from, "mlid", UINT16_MAX, kMaxUnicastLid + 1);
    if (!from.at("sl").is_null()) group.sl = member<Sl>(from, "sl", kSlCount - 1);
    for (const Json& port : list(from.at("ports"))) {
      group.tree.push_back(port_at(port.at(0), port.at(1)));
      if (snapshot_.fabric.port(group.tree.back()).node >= snapshot_.fabric.switch_count())
        damaged("a multicast tree has a port that is not a switch's");
    }
    std::ranges::sort(group.tree);
    if (std::ranges::adjacent_find(group.tree) != group.tree.end())
      damaged("a multicast tree has a port twice");
  }

  std::string_view text_;
  std::string_view source_;
  Json document_;
  std::string_view section_;  // with index_, the element in hand
  std::size_t index_ = 0;
  Snapshot snapshot_;
};

}  // namespace

Result<Snapshot> read_snapshot(std::string_view text, std::string_view source) {
  return SnapshotReader(text, source).read();
}

}  // namespace lanewise
