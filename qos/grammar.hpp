// Which blocks and fields a policy file has, and where each may stand.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace lanewise::qos {

struct BlockKind {
  std::string_view name;  // empty for the file itself
  std::string_view parent;
  std::vector<std::string_view> single_fields{};
  std::vector<std::string_view> repeatable_fields{};

  [[nodiscard]] bool has_field(std::string_view field) const;
};

// The first is the file itself.
std::span<const BlockKind> block_kinds();

// These take lower case, and give null if there is none.
const BlockKind* block_named(std::string_view name);
const BlockKind* block_with_field(std::string_view field);

}  // namespace lanewise::qos
