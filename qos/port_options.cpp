#include "qos/port_options.hpp"

#include <cstdlib>

namespace lanewise {
namespace {

unsigned take_number(const char*& text) {
  char* end = nullptr;
  const auto number = static_cast<unsigned>(std::strtoul(text, &end, 0));
  text = *end == '\0' ? end : end + 1;
  return number;
}

}  // namespace

SlToVl parse_sl_to_vl(const std::string& text) {
  SlToVl table{};
  const char* rest = text.c_str();
  for (Vl& vl : table) vl = static_cast<Vl>(take_number(rest) % kSlCount);
  return table;
}

std::vector<ArbitrationEntry> parse_arbitration(const std::string& text) {
  constexpr std::size_t kMostEntries = 64;
  std::vector<ArbitrationEntry> table;
  for (const char* rest = text.c_str(); *rest != '\0' && table.size() < kMostEntries;) {
    const auto vl = static_cast<Vl>(take_number(rest) % kMaxDataVls);
    table.push_back({vl, static_cast<std::uint8_t>(take_number(rest))});
  }
  return table;
}

}  // namespace lanewise
