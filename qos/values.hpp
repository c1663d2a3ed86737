// The numbers in a policy's fields. Whatever is wrong goes to `errors`, and is left out.
#pragma once

#include "qos/outline.hpp"
#include "qos/ranges.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise::qos {

// Decimal, hexadecimal after 0x, or octal after 0.
std::optional<std::uint64_t> parse_number(std::string_view text);

// All items of the block's fields with that keyword, as one field.
Field gathered(const Block& block, std::string_view keyword);

// Null if it has none.
const Item* only_item(const Field& field, Findings& errors);

std::optional<std::uint8_t> read_number(const Field& field, Interval allowed, Findings& errors);
Ranges read_ranges(const Field& field, std::uint64_t most, Findings& errors);

// Without the membership bit.
Ranges read_pkeys(const Field& field, Findings& errors);

SlToVl read_sl_to_vl(const Field& field, Findings& errors);
std::optional<std::vector<ArbitrationEntry>> read_arbitration(const Field& field, Findings& errors);

}  // namespace lanewise::qos
