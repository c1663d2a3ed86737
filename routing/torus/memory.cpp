#include "routing/torus/memory.hpp"

#include <fmt/compile.h>

#include <charconv>
#include <iterator>

namespace lanewise::torus {
namespace {

constexpr unsigned kSlBits = 4;
constexpr std::string_view kTorus = "torus 1 ";
constexpr std::string_view kLayered = "layered 1\n";

// Both take what they read off the front of `text`.
bool take(std::string_view& text, std::string_view wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(wanted.size());
  return true;
}

template <class Number>
bool take_number(std::string_view& text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{};
}

}  // namespace

std::string remember(const TorusLayout& layout) {
  fmt::memory_buffer text;
  fmt::format_to(std::back_inserter(text), "{}{}", kTorus, layout.sl_bits);
  for (const auto& [radix, wraps] : layout.axes)
    fmt::format_to(std::back_inserter(text), " {}{}", radix, wraps ? 't' : 'm');
  text.push_back('\n');
  for (const auto& [guid, cell] : layout.places)
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{:x} {}\n"), raw(guid), cell);
  return fmt::to_string(text);
}

std::string remember_layered(std::string_view its_memory) {
  return std::string(kLayered).append(its_memory);
}

std::optional<TorusLayout> recall_layout(std::string_view memory) {
  TorusLayout layout;
  if (!take(memory, kTorus) || !take_number(memory, layout.sl_bits) || layout.sl_bits > kSlBits)
    return std::nullopt;
  std::uint64_t cells = 1;
  while (!take(memory, "\n")) {
    Axis& axis = layout.axes.emplace_back();
    if (!take(memory, " ") || !take_number(memory, axis.radix)) return std::nullopt;
    axis.wraps = take(memory, "t");
    cells *= axis.radix;
    if ((!axis.wraps && !take(memory, "m")) || cells == 0 || cells > kMaxCells) return std::nullopt;
  }
  while (!memory.empty()) {
    std::uint64_t guid = 0;
    Cell cell = 0;
    const bool is_read = take_number(memory, guid, 16) && take(memory, " ") &&
                         take_number(memory, cell) && take(memory, "\n");
    if (!is_read || cell >= cells ||
        (!layout.places.empty() && layout.places.back().guid >= Guid{guid}))
      return std::nullopt;
    layout.places.push_back({Guid{guid}, cell});
  }
  return layout;
}

std::optional<std::string_view> recall_layered(std::string_view memory) {
  return take(memory, kLayered) ? std::optional(memory) : std::nullopt;
}

}  // namespace lanewise::torus
