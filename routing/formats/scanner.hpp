// Reads line-based text as people save it: any line ending, a byte order mark, any blanks and case.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "routing/formats/unreadable.hpp"

namespace lanewise {

std::string_view trimmed(std::string_view text);

class Scanner {
 public:
  // `source` names the text in diagnostics, and `expected` says what its lines look like.
  Scanner(std::string_view text, std::string_view source, std::string_view expected = "");

  // Moves on to the next line that is neither blank nor a comment.
  bool next_line();
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  [[nodiscard]] std::string where() const;

  // What is left of the line. The functions below it read from there, after any blanks.
  [[nodiscard]] std::string_view rest() const { return trimmed(rest_); }
  [[nodiscard]] bool at_digit() const;
  // A blank in `words` stands for any number of them.
  bool take(std::string_view words);
  bool take_through(std::string_view words);
  std::string_view take_word();

  // These throw Unreadable.
  void expect(std::string_view words);
  void expect_through(std::string_view words);
  void expect_end() const;
  std::uint64_t decimal(std::string_view what, std::uint64_t highest);
  std::uint64_t hex(std::string_view what, std::uint64_t highest = UINT64_MAX);  // "0x" or not
  [[noreturn]] void refuse_line() const;
  [[noreturn]] void refuse(std::string code, std::string message, std::string remedy) const;

 private:
  std::uint64_t number(std::string_view what, std::uint64_t highest, int base);

  std::string_view text_;
  std::string_view source_;
  std::string_view expected_;
  std::string_view line_;
  std::string_view rest_;
  std::size_t line_number_ = 0;
};

// Takes the start of a line that infiniband-diags print beside their results.
bool take_chatter(Scanner& in);

}  // namespace lanewise
