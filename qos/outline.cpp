#include "qos/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "qos/grammar.hpp"
#include "qos/nearest.hpp"
#include "qos/tokens.hpp"
#include "qos/words.hpp"

namespace lanewise::qos {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kEnd = "end-";

const BlockKind* block_ended_by(std::string_view keyword) {
  return keyword.starts_with(kEnd) ? block_named(keyword.substr(kEnd.size())) : nullptr;
}

std::string place_of(const BlockKind& kind) {
  return kind.name.empty() ? "outside all sections" : fmt::format("in {}", kind.name);
}

class Reader {
 public:
  Reader(std::string_view text, Findings& errors) : tokens_(text), errors_(errors) {
    open_.push_back({block_kinds().data(), {}});
  }

  Outline read() {
    while (!tokens_.next_is(Kind::end) && !errors_.is_full()) read_statement();
    close_down_to(1);
    return std::move(outline_);
  }

 private:
  struct OpenBlock {
    const BlockKind* kind;
    Block block;
    bool is_implied = false;  // its opening line is missing, and that has been said
  };

  void complain(Position at, std::string code, std::string message, std::string remedy) {
    open_.back().block.has_errors = true;
    errors_.add(at, std::move(code), std::move(message), std::move(remedy));
  }

  void skip_line() {
    while (!tokens_.next().starts_line) tokens_.take();
  }

  std::string keyword_of(const Token& token) {
    std::string keyword = lower_case(token.text);
    if (keyword != token.text && !outline_.upper_case) outline_.upper_case = token.at;
    return keyword;
  }

  // Stock OpenSM lets statements share a line.
  [[nodiscard]] bool statement_follows() const {
    if (!tokens_.next_is(Kind::word)) return tokens_.next_is(Kind::end);
    const std::string word = lower_case(tokens_.next().text);
    if (block_named(word) != nullptr || block_ended_by(word) != nullptr) return true;
    Tokens ahead = tokens_;
    ahead.take();
    return ahead.next_is(Kind::colon) && block_with_field(word) != nullptr;
  }

  void read_statement() {
    const Token first = tokens_.take();
    const std::string word = lower_case(first.text);
    const bool is_word = first.kind == Kind::word;
    const bool has_value = tokens_.next_is(Kind::colon) || tokens_.next_is(Kind::comma);
    if (is_word && block_named(word) != nullptr) {
      open(*block_named(keyword_of(first)), first.at);
    } else if (is_word && block_ended_by(word) != nullptr) {
      close(*block_ended_by(keyword_of(first)), first.at);
    } else if (is_word && has_value && open_.back().kind->name == "qos-ulps") {
      read_ulp_line(word, first.at);
    } else if (is_word && tokens_.next_is(Kind::colon) && open_.back().kind->has_field(word)) {
      read_field(first);
    } else {
      reject(first, word);
    }
  }

  void reject(const Token& token, const std::string& word) {
    const BlockKind& here = *open_.back().kind;
    std::vector<std::string_view> fitting = here.single_fields;
    fitting.insert(fitting.end(), here.repeatable_fields.begin(), here.repeatable_fields.end());
    for (const BlockKind& kind : block_kinds()) {
      if (kind.parent == here.name) fitting.push_back(kind.name);
    }
    const std::string end = fmt::format("{}{}", kEnd, here.name);
    if (!here.name.empty()) fitting.emplace_back(end);
    std::string remedy = suggestion(word, fitting, "remove it, or start a comment with #");
    if (const BlockKind* home = block_with_field(word)) {
      remedy = here.has_field(word) ? "put a colon after it"
                                    : fmt::format("it is a field of {}", home->name);
    }
    complain(token.at, "QOS002",
             fmt::format("unexpected {} {}", in_quotes(token.text.substr(0, 80)), place_of(here)),
             remedy);
    skip_line();
  }

  [[nodiscard]] std::size_t depth_of(std::string_view name) const {
    const auto found =
        std::ranges::find(open_, name, [](const OpenBlock& open) { return open.kind->name; });
    return found == open_.end() ? 0 : found - open_.begin() + 1;
  }

  void open(const BlockKind& kind, Position at, bool is_implied = false) {
    if (depth_of(kind.parent) == 0) {
      if (!is_implied)
        complain(at, "QOS003", fmt::format("{} stands outside {}", kind.name, kind.parent),
                 fmt::format("put it between {0} and end-{0}", kind.parent));
      open(*block_named(kind.parent), at, true);
    }
    close_down_to(depth_of(kind.parent));
    open_.push_back({&kind, {kind.name, at}, is_implied});
  }

  void close(const BlockKind& kind, Position at) {
    const std::size_t depth = depth_of(kind.name);
    if (depth == 0) {
      complain(at, "QOS003", fmt::format("end-{0} closes no {0}", kind.name),
               fmt::format("remove it, or open a {} before it", kind.name));
      return;
    }
    close_down_to(depth);
    pop();
  }

  void close_down_to(std::size_t depth) {
    while (open_.size() > depth) {
      const OpenBlock& last = open_.back();
      if (!last.is_implied && !last.block.has_errors)
        complain(last.block.at, "QOS003", fmt::format("this {} is not closed", last.kind->name),
                 fmt::format("add end-{}", last.kind->name));
      pop();
    }
  }

  void pop() {
    if (!open_.back().kind->repeatable_fields.empty())
      outline_.blocks.push_back(std::move(open_.back().block));
    open_.pop_back();
  }

  // An item keeps to one line, but may start on the next after a colon or a comma.
  Item read_item(bool colon_ends_it) {
    Item item{{}, {}, tokens_.next().at};
    for (bool is_first = true;; is_first = false) {
      const Token& next = tokens_.next();
      if (next.kind == Kind::comma || (colon_ends_it && next.kind == Kind::colon)) break;
      if (is_first ? statement_follows_on_next_line()
                   : next.starts_line || (!next.gap.empty() && statement_follows()))
        break;
      if (next.kind == Kind::unclosed_quote)
        complain(next.at, "QOS004", "this quote is not closed", "close it on the same line");
      item.text.append(is_first ? "" : next.gap).append(next.text);
      item.squeezed += next.text;
      tokens_.take();
    }
    item.text = trimmed(item.text);
    item.squeezed = trimmed(item.squeezed);
    return item;
  }

  void read_items(Field& field, bool colon_ends_them) {
    for (Position before = field.at;; before = tokens_.take().at) {
      Item item = read_item(colon_ends_them);
      if (item.text.empty()) {
        complain(before, "QOS004", fmt::format("a value of {} is missing", field.keyword),
                 field.items.empty() ? "add one" : "add one, or remove the comma");
      } else {
        field.items.push_back(std::move(item));
      }
      if (!tokens_.next_is(Kind::comma)) return;
    }
  }

  void read_field(const Token& keyword) {
    Field field{keyword_of(keyword), keyword.at, {}};
    tokens_.take();
    if (field.keyword == "use") {
      skip_line();
      return;
    }
    read_items(field, false);
    auto& [kind, block, is_implied] = open_.back();
    if (std::ranges::contains(kind->single_fields, field.keyword) &&
        std::ranges::contains(block.fields, field.keyword, &Field::keyword)) {
      complain(field.at, "QOS005",
               fmt::format("this {} has a second {}", kind->name, field.keyword),
               "keep one of them");
      return;
    }
    block.fields.push_back(std::move(field));
  }

  void read_ulp_line(std::string protocol, Position at) {
    UlpLine line{std::move(protocol), {}, {}, at};
    if (tokens_.take().kind == Kind::comma) {
      line.selector.at = tokens_.next().at;
      if (tokens_.next_is(Kind::word) && !statement_follows_on_next_line()) {
        line.selector.keyword = keyword_of(tokens_.take());
        read_items(line.selector, true);
      }
      if (line.selector.keyword.empty() || !tokens_.next_is(Kind::colon)) {
        reject_ulp_line(at);
        return;
      }
      tokens_.take();
    }
    if (!tokens_.next_is(Kind::word) || statement_follows()) {
      reject_ulp_line(at);
      return;
    }
    const Token sl = tokens_.take();
    line.sl = {std::string(sl.text), std::string(sl.text), sl.at};
    outline_.ulps.push_back(std::move(line));
  }

  [[nodiscard]] bool statement_follows_on_next_line() const {
    return tokens_.next().starts_line && statement_follows();
  }

  void reject_ulp_line(Position at) {
    complain(at, "QOS004", "this line of qos-ulps is not complete",
             R"(write it as "sdp : 2" or "any, service-id 0x1234 : 2")");
    skip_line();
  }

  Tokens tokens_;
  Findings& errors_;
  std::vector<OpenBlock> open_;
  Outline outline_;
};

}  // namespace

Outline outline_of(std::string_view text, Findings& errors) { return Reader(text, errors).read(); }

}  // namespace lanewise::qos
