// The numbers of InfiniBand, each a type of its own and in host byte order.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

namespace lanewise {

enum class Guid : std::uint64_t {};
enum class Lid : std::uint16_t {};
enum class Sl : std::uint8_t {};
enum class Vl : std::uint8_t {};

template <class Id>
constexpr auto raw(Id id) {
  return std::to_underlying(id);
}

using PortNumber = std::uint8_t;

// Positions in a Fabric's arrays.
using SwitchIndex = std::uint32_t;
using PortIndex = std::uint32_t;
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

inline constexpr unsigned kSlCount = 16;
inline constexpr unsigned kMaxDataVls = 15;
inline constexpr Vl kDropVl{15};  // a data packet that is mapped to VL15 is discarded
inline constexpr Lid kNoLid{0};
inline constexpr unsigned kMaxUnicastLid = 0xBFFF;
inline constexpr unsigned kMaxLmc = 7;
inline constexpr unsigned kMaxPorts = 254;
inline constexpr PortNumber kNoPort = 255;

using SlSet = std::bitset<kSlCount>;
using VlSet = std::bitset<kMaxDataVls + 1>;

}  // namespace lanewise
