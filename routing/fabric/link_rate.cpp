#include "routing/fabric/link_rate.hpp"

#include <array>
#include <bit>
#include <boost/algorithm/string/predicate.hpp>

#include "routing/fabric/ids.hpp"

namespace lanewise {
namespace {

struct Speed {
  std::string_view name;
  unsigned megabits_per_lane;
};

constexpr std::array<Speed, 9> kSpeeds{{{"SDR", 2'000},
                                        {"DDR", 4'000},
                                        {"QDR", 8'000},
                                        {"FDR10", 10'000},
                                        {"FDR", 13'636},
                                        {"EDR", 25'000},
                                        {"HDR", 50'000},
                                        {"NDR", 100'000},
                                        {"XDR", 200'000}}};

}  // namespace

unsigned LinkRate::megabits_per_second() const {
  return width * kSpeeds.at(raw(speed)).megabits_per_lane;
}

std::optional<std::uint8_t> widest_of(std::uint64_t widths) {
  for (const auto& [bit, lanes] : {std::pair(8U, 12), {4U, 8}, {2U, 4}, {16U, 2}, {1U, 1}}) {
    if ((widths & bit) != 0) return lanes;
  }
  return std::nullopt;
}

std::optional<LaneSpeed> fastest_of(std::uint64_t speeds, std::uint64_t extended_speeds) {
  const bool extended = (extended_speeds & 0xFU) != 0;
  const std::uint64_t mask = extended ? extended_speeds & 0xFU : speeds & 0x7U;
  if (mask == 0) return std::nullopt;
  return static_cast<LaneSpeed>(raw(extended ? LaneSpeed::fdr : LaneSpeed::sdr) +
                                std::bit_width(mask) - 1);
}

std::string_view name_of(LaneSpeed speed) { return kSpeeds.at(raw(speed)).name; }

std::optional<LaneSpeed> lane_speed_named(std::string_view name) {
  for (std::size_t i = 0; i < kSpeeds.size(); ++i) {
    if (boost::iequals(kSpeeds[i].name, name)) return static_cast<LaneSpeed>(i);
  }
  return std::nullopt;
}

}  // namespace lanewise
