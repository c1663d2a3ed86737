// Reads qos-policy.conf. docs/policy.md has the grammar.
#pragma once

#include <string_view>

#include "qos/policy.hpp"

namespace lanewise::qos {

inline constexpr std::size_t kMaxPolicyBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxRules = 32'768;
inline constexpr std::size_t kMaxScopes = 128;  // of each kind

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The failure has all errors, in the order of the file. `file` is for messages only.
Result<Policy> parse_policy(std::string_view text, const std::string& file);

// Takes /Pn or /P* off the end, if it is there.
PortName split_port_name(std::string_view text, Position at);

}  // namespace lanewise::qos
