#include "qos/tokens.hpp"

#include <algorithm>
#include <utility>

#include "qos/words.hpp"

namespace lanewise::qos {
namespace {

constexpr std::string_view kLineEnds = "\r\n";
constexpr std::string_view kWordEnds = " \t\r\n,:#\"";

// The commas of a host range, as in node[1-4,7], end no word.
std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && !kWordEnds.contains(text[length])) {
    const std::size_t close =
        text[length] == '[' ? text.find_first_not_of("0123456789-,", length + 1) : text.size();
    length = close < text.size() && text[close] == ']' ? close + 1 : length + 1;
  }
  return length;
}

}  // namespace

std::string_view Tokens::cut(std::size_t length) {
  const std::string_view part = rest_.substr(0, length);
  rest_.remove_prefix(part.size());
  at_.column += part.size();
  return part;
}

void Tokens::skip_to_token(Token& token) {
  for (;;) {
    token.gap = cut(rest_.find_first_not_of(kBlanks));
    if (rest_.starts_with('#')) cut(rest_.find_first_of(kLineEnds));
    if (rest_.empty() || !kLineEnds.contains(rest_.front())) return;
    cut(rest_.starts_with("\r\n") ? 2 : 1);
    at_ = {at_.line + 1, 1};
    token.starts_line = true;
  }
}

Token Tokens::take() {
  Token token;
  token.starts_line = at_ == Position{};
  skip_to_token(token);
  token.at = at_;
  if (rest_.empty()) {
    token.starts_line = true;
  } else if (rest_.front() == ',' || rest_.front() == ':') {
    token.kind = rest_.front() == ',' ? Token::Kind::comma : Token::Kind::colon;
    token.text = cut(1);
  } else if (rest_.front() == '"') {
    cut(1);
    token.text = cut(rest_.find_first_of("\"\r\n"));
    token.kind = rest_.starts_with('"') ? Token::Kind::quoted : Token::Kind::unclosed_quote;
    if (token.kind == Token::Kind::quoted) cut(1);
  } else {
    token.kind = Token::Kind::word;
    token.text = cut(word_length(rest_));
  }
  return std::exchange(next_, token);
}

}  // namespace lanewise::qos
