#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lanewise {

enum class LaneSpeed : std::uint8_t { sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr, xdr };

struct LinkRate {
  std::uint8_t width = 4;
  LaneSpeed speed = LaneSpeed::sdr;

  // What is left for data after line coding.
  [[nodiscard]] unsigned megabits_per_second() const;
  bool operator==(const LinkRate&) const = default;
};

// The best that PortInfo's masks of link widths, and of plain and extended speeds, contain.
std::optional<std::uint8_t> widest_of(std::uint64_t widths);
std::optional<LaneSpeed> fastest_of(std::uint64_t speeds, std::uint64_t extended_speeds);

// "SDR" to "XDR", as ibnetdiscover prints them.
std::string_view name_of(LaneSpeed speed);
std::optional<LaneSpeed> lane_speed_named(std::string_view name);

}  // namespace lanewise
