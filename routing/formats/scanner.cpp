#include "routing/formats/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace lanewise {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_blank(char c) { return c == ' ' || c == '\t'; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

bool take_from(std::string_view& text, std::string_view words) {
  std::string_view rest = text;
  for (const char wanted : words) {
    if (wanted == ' ') {
      skip_blanks(rest);
      continue;
    }
    if (rest.empty() || lower(rest.front()) != lower(wanted)) return false;
    rest.remove_prefix(1);
  }
  text = rest;
  return true;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  skip_blanks(text);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

Scanner::Scanner(std::string_view text, std::string_view source, std::string_view expected)
    : text_(text), source_(source), expected_(expected) {}

bool Scanner::next_line() {
  while (!text_.empty()) {
    ++line_number_;
    // Files that were joined have one in the middle.
    if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
    const std::string_view whole(
        text_.begin(), std::ranges::find_if(text_, [](char c) { return c == '\n' || c == '\r'; }));
    text_.remove_prefix(whole.size());
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text_.size()));
    line_ = rest_ = trimmed(whole);
    if (!line_.empty() && line_.front() != '#') return true;
  }
  return false;
}

std::string Scanner::where() const { return fmt::format("{}:{}", source_, line_number_); }

bool Scanner::at_digit() const {
  const std::string_view ahead = rest();
  return !ahead.empty() && ahead.front() >= '0' && ahead.front() <= '9';
}

bool Scanner::take(std::string_view words) {
  skip_blanks(rest_);
  return take_from(rest_, words);
}

bool Scanner::take_through(std::string_view words) {
  for (std::string_view ahead = rest_; !ahead.empty(); ahead.remove_prefix(1)) {
    if (lower(ahead.front()) != lower(words.front()) || !take_from(ahead, words)) continue;
    rest_ = ahead;
    return true;
  }
  return false;
}

std::string_view Scanner::take_word() {
  skip_blanks(rest_);
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(word.size());
  return word;
}

void Scanner::expect(std::string_view words) {
  if (!take(words)) refuse_line();
}

void Scanner::expect_through(std::string_view words) {
  if (!take_through(words)) refuse_line();
}

void Scanner::expect_end() const {
  if (!rest().empty()) refuse_line();
}

std::uint64_t Scanner::decimal(std::string_view what, std::uint64_t highest) {
  skip_blanks(rest_);
  return number(what, highest, 10);
}

std::uint64_t Scanner::hex(std::string_view what, std::uint64_t highest) {
  take("0x");
  return number(what, highest, 16);
}

std::uint64_t Scanner::number(std::string_view what, std::uint64_t highest, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
  if (error == std::errc::invalid_argument) refuse_line();
  const std::string_view digits = rest_.substr(0, end - rest_.data());
  if (error != std::errc{} || value > highest) {
    refuse(
        "DMP002",
        fmt::format("{} {}{} is out of range", what, base == 16 ? "0x" : "", digits.substr(0, 40)),
        fmt::format("the highest is {}", highest));
  }
  rest_.remove_prefix(digits.size());
  return value;
}

void Scanner::refuse_line() const {
  const bool is_last = text_.find_first_not_of(" \t\r\n") == std::string_view::npos;
  refuse("DMP001", fmt::format("cannot read {}", in_quotes(line_.substr(0, 60))),
         fmt::format("expected {}{}", expected_,
                     is_last ? "; this is the last line, so the file may be cut short" : ""));
}

void Scanner::refuse(std::string code, std::string message, std::string remedy) const {
  refuse_input({std::move(code), std::move(message), std::move(remedy), where()});
}

bool take_chatter(Scanner& in) {
  return in.take("ibwarn:") || in.take("DR path") || in.take("*** WARNING");
}

}  // namespace lanewise
