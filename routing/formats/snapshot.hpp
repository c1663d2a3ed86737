// A fabric at one moment, with as much as is known of it. docs/commands.md gives its format.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/formats/sink.hpp"
#include "routing/tables/installed.hpp"

namespace lanewise {

inline constexpr std::string_view kSnapshotFormat = "lanewise-snapshot";
inline constexpr unsigned kSnapshotVersion = 1;
inline constexpr std::array<std::string_view, 3> kSnapshotNodeKinds{"host", "router", "switch"};
inline constexpr std::string_view kSnapshotDigits = "0123456789abcdef-";  // the last is kNoSl

// What the SA answers by, beside the tables.
struct SaSetup {
  struct Policy {
    std::string file;
    std::string text;
    bool operator==(const Policy&) const = default;
  };
  struct Partition {
    std::uint16_t pkey = 0;  // without the membership bit
    std::string name;
    Sl sl{};
    std::vector<Guid> full{};  // port GUIDs, ascending
    std::vector<Guid> limited{};
    bool operator==(const Partition&) const = default;
  };

  std::map<std::string, std::string> options;  // of opensm.conf: those that shape routes and paths
  std::optional<Policy> policy;
  std::vector<Partition> partitions;  // none if unknown
  Guid manager{};                     // the subnet manager's port; 0 if unknown
};

struct Snapshot {
  Fabric fabric;
  bool knows_vls = false;  // whether the ports' lanes are real, or only defaults
  std::string engine{};    // empty if unknown
  std::optional<InstalledTables> tables{};
  std::vector<std::uint8_t> mtus{};  // by port, as PortInfo codes them; empty if unknown
  SaSetup sa{};
};

void write_snapshot(const Snapshot& snapshot, const Sink& out);
Result<Snapshot> read_snapshot(std::string_view text, std::string_view source);

}  // namespace lanewise
