#include "tools/host/pattern.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cctype>

namespace lanewise::host {
namespace {

constexpr std::size_t kMostBytes = 64;

std::size_t find_word(std::string_view text, std::string_view word) {
  const auto continues_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
                                text[at] == '_' || text[at] == '-');
  };
  if (word.empty()) return std::string_view::npos;
  std::size_t at = text.find(word);
  while (at != std::string_view::npos &&
         ((at > 0 && continues_word(at - 1)) || continues_word(at + word.size()))) {
    at = text.find(word, at + 1);
  }
  return at;
}

std::string escaped(std::string_view text) {
  return boost::replace_all_copy(std::string(text), "%", "%%");
}

}  // namespace

Result<std::string> expand_pattern(std::string_view pattern, std::string_view host_name) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%') {
      text += pattern[at];
      continue;
    }
    const std::string_view field = pattern.substr(at++, 2);
    if (field != "%h" && field != "%%") {
      return fail({"HST005",
                   fmt::format("{} in {} is unknown", in_quotes(field), in_quotes(pattern)),
                   "write %h for the host name and %% for a percent sign"});
    }
    text += field == "%h" ? host_name : "%";
  }
  if (text.empty() || text.contains('\0'))
    return fail({"HST005", "a description cannot be empty or hold a NUL", "give it some text"});
  if (text.size() <= kMostBytes) return text;
  return fail({"HST109",
               fmt::format("{} has {} bytes, and a node description holds {}", in_quotes(text),
                           text.size(), kMostBytes),
               "pin a shorter one, with --device and --description"});
}

std::string to_pattern(std::string_view description, std::string_view host_name) {
  const std::size_t at = find_word(description, host_name);
  if (at == std::string_view::npos) return escaped(description);
  return escaped(description.substr(0, at)) + "%h" +
         escaped(description.substr(at + host_name.size()));
}

}  // namespace lanewise::host
