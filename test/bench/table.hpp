// The benchmark's output: Markdown tables, as docs/benchmarks.md has them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace lanewise::bench {

using Cells = std::vector<std::string>;

inline void print_row(const Cells& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

inline void print_heading(const std::string& title, const Cells& columns) {
  fmt::print("\n### {}\n\n", title);
  print_row(columns);
  fmt::print("|---|{}\n", fmt::join(Cells(columns.size() - 1, "--:|"), ""));
}

// To two or three digits.
inline std::string rounded(double number) {
  return fmt::format("{:.{}f}", number, number >= 20 ? 0 : 1 + static_cast<int>(number < 2));
}

inline std::string times(double ratio) { return rounded(ratio) + "x"; }

// Ours / stock's, and how many times quicker ours is.
inline std::string milliseconds(double ours, std::optional<double> stock) {
  if (!stock) return rounded(ours * 1e3) + " / none";
  return fmt::format("{} / {} = {}", rounded(ours * 1e3), rounded(*stock * 1e3),
                     times(*stock / ours));
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace lanewise::bench
