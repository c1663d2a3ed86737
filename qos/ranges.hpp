#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lanewise::qos {

struct Interval {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  bool operator==(const Interval&) const = default;
};

// A set of numbers, kept as sorted intervals that do not touch.
class Ranges {
 public:
  Ranges() = default;
  explicit Ranges(std::vector<Interval> intervals);

  [[nodiscard]] bool empty() const { return intervals_.empty(); }
  [[nodiscard]] bool contains(std::uint64_t number) const;
  [[nodiscard]] std::span<const Interval> intervals() const { return intervals_; }
  bool operator==(const Ranges&) const = default;

 private:
  std::vector<Interval> intervals_;
};

}  // namespace lanewise::qos
