// opensm.conf and the node-name map. Every function throws Unreadable.
#pragma once

#include <map>
#include <optional>

#include "routing/formats/inputs.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise {

class OpensmConf {
 public:
  OpensmConf() = default;
  // Adds to `warnings` the lines that are understood here, but that OpenSM passes over.
  OpensmConf(const InputFile& file, Diagnostics& warnings);
  OpensmConf(const std::map<std::string, std::string>& options, const std::string& where);

  // What a snapshot keeps. Keys and paths are not among them.
  [[nodiscard]] std::map<std::string, std::string> routing_options() const;

  // Each is empty for an option that is not set.
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& key,
                                                    std::uint64_t highest) const;
  [[nodiscard]] std::optional<bool> flag(const std::string& key) const;
  [[nodiscard]] std::string where(const std::string& key) const { return settings_.at(key).where; }

  // Without the SLs that partitions and the policy name.
  [[nodiscard]] LaneConfig lanes() const;

 private:
  struct Setting {
    std::string value;
    std::string where;
  };

  std::map<std::string, Setting> settings_;
};

std::map<Guid, std::string> read_node_name_map(const InputFile& file);

// As strtoull with base 0 reads it, but only if that is all of the text.
std::optional<std::uint64_t> c_number(std::string_view text);

}  // namespace lanewise
