#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::qos {

// Text in which * stands for anything, ? for one character, and [001-128,200] for one of these
// numbers, with as many leading zeros as the range's lower end has. A bracket that holds anything
// else is plain text.
class NamePattern {
 public:
  explicit NamePattern(std::string_view pattern);

  // Whether it matches all of `name`.
  [[nodiscard]] bool matches(std::string_view name) const;

  // Every name that it matches starts with one of these.
  [[nodiscard]] std::vector<std::string> prefixes() const;

 private:
  struct NumberRange {
    std::uint64_t first;
    std::uint64_t last;
    std::size_t width;
  };
  struct Piece {
    enum class Kind : std::uint8_t { text, one_character, anything, number };
    Kind kind;
    std::string text{};
    std::vector<NumberRange> ranges{};
  };

  static std::vector<NumberRange> ranges_in(std::string_view list);
  static void add_ends(const Piece& piece, std::string_view name, std::size_t start,
                       std::vector<std::size_t>& ends);

  std::vector<Piece> pieces_;
};

}  // namespace lanewise::qos
