// The codes that path records and the policy use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "routing/fabric/ids.hpp"

namespace lanewise {

enum class Pkey : std::uint16_t {};
inline constexpr std::uint16_t kFullMember = 0x8000;
inline constexpr std::uint16_t kPkeyBase = 0x7FFF;

constexpr std::uint16_t base_of(Pkey pkey) { return raw(pkey) & kPkeyBase; }
constexpr bool is_full(Pkey pkey) { return (raw(pkey) & kFullMember) != 0; }

// 1 to 5 stand for 256 to 4,096 bytes.
enum class Mtu : std::uint8_t {};
inline constexpr Mtu kSmallestMtu{1};
inline constexpr Mtu k1kMtu{3};
inline constexpr Mtu kLargestMtu{5};

// 4.096 microseconds times two to this power.
enum class PacketLife : std::uint8_t {};
inline constexpr PacketLife kLongestLife{63};

// A place in kRates, so that rates compare as numbers. Their codes on the wire do not.
enum class Rate : std::uint8_t {};

struct RateName {
  std::uint8_t code;
  double gigabits;
};

// From slow to fast by data rate, as OpenSM orders them: those with 8b/10b coding count for less.
inline constexpr std::array<RateName, 23> kRates{
    {{2, 2.5},  {5, 5},    {3, 10},   {11, 14},  {6, 20},   {4, 30},   {15, 25},  {19, 28},
     {7, 40},   {8, 60},   {20, 50},  {12, 56},  {9, 80},   {10, 120}, {16, 100}, {13, 112},
     {14, 168}, {17, 200}, {18, 300}, {21, 400}, {22, 600}, {23, 800}, {24, 1200}}};
inline constexpr Rate kSlowestRate{0};
inline constexpr Rate kFastestRate{kRates.size() - 1};
inline constexpr unsigned kLowestRateCode = 2;
inline constexpr unsigned kHighestRateCode = 24;

constexpr std::uint8_t code_of(Rate rate) { return kRates[raw(rate)].code; }

// The slowest rate for a code that names none.
constexpr Rate rate_with_code(unsigned code) {
  const auto* const found = std::ranges::find(kRates, code, &RateName::code);
  return found == kRates.end() ? kSlowestRate : static_cast<Rate>(found - kRates.begin());
}

}  // namespace lanewise
