// Cuts a policy file into words and punctuation.
#pragma once

#include <string_view>

#include "qos/position.hpp"

namespace lanewise::qos {

struct Token {
  enum class Kind : std::uint8_t { word, quoted, unclosed_quote, comma, colon, end };

  Kind kind = Kind::end;
  std::string_view text;  // without its quotes
  std::string_view gap;   // the blanks before it
  Position at;
  bool starts_line = false;
};

// A copy reads on by itself, which is how to look further ahead.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { take(); }

  [[nodiscard]] const Token& next() const { return next_; }
  [[nodiscard]] bool next_is(Token::Kind kind) const { return next_.kind == kind; }
  Token take();

 private:
  void skip_to_token(Token& token);
  std::string_view cut(std::size_t length);

  std::string_view rest_;
  Position at_;
  Token next_;
};

}  // namespace lanewise::qos
