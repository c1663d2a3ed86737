#include "qos/stock_differences.hpp"

#include <algorithm>

#include "qos/parser.hpp"

namespace lanewise::qos {
namespace {

constexpr std::size_t kMostShown = 100;

void note(Findings& found, Position at, const std::string& what, std::string remedy) {
  found.add(at, "QOS030", "stock OpenSM " + what, std::move(remedy));
}

void note_form(Findings& found, std::string_view text, const Outline& outline) {
  const std::string resave = "if it is to read this file too, ";
  if (text.starts_with(kByteOrderMark))
    note(found, {}, "rejects a file with a byte order mark", resave + "save it without");
  if (text.contains('\r'))
    note(found, {}, "rejects a file with CR at its line ends", resave + "save it with LF alone");
  if (text.substr(text.rfind('\n') + 1).contains('#'))
    note(found, {static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1), 1},
         "rejects a file that ends in a comment", resave + "end it with a new line");
  if (outline.upper_case)
    note(found, *outline.upper_case, "rejects keywords in upper case", resave + "use lower case");
}

void note_port_name(Findings& found, const Item& item) {
  const PortName name = split_port_name(item.text, item.at);
  if (!name.port) {
    note(found, item.at, "rejects the file, as " + in_quotes(item.text) + " names no port",
         "it needs an ending such as /P1");
  } else if (name.pattern.find_first_of("*?[") != std::string::npos) {
    note(found, item.at, "takes the pattern " + in_quotes(item.text) + " letter for letter",
         "the ports that it matches may have another level there");
  }
}

void note_field(Findings& found, const Field& field) {
  if (field.keyword == "path-bits")
    note(found, field.at, "ignores path-bits", "here only these LIDs of a port are answered");
  if (field.keyword != "port-name" && field.keyword != "partition") return;
  for (const Item& item : field.items) {
    if (item.text != item.squeezed)
      note(found, item.at, "reads " + in_quotes(item.text) + " as " + in_quotes(item.squeezed),
           "put it in quotes");
    if (field.keyword == "port-name") note_port_name(found, item);
  }
}

}  // namespace

Diagnostics stock_differences(const std::string& file, std::string_view text,
                              const Outline& outline) {
  Findings found(file, kMostShown);
  note_form(found, text, outline);
  for (const Block& block : outline.blocks) {
    if (block.kind.ends_with("-scope"))
      note(found, block.at, "ignores each " + std::string(block.kind), "here it takes effect");
    for (const Field& field : block.fields) note_field(found, field);
  }
  for (const UlpLine& line : outline.ulps) {
    if (line.selector.keyword == "source-target-port-guid")
      note(found, line.at, "applies this line only where both ends are listed",
           "here one end is enough");
  }
  return found.list();
}

}  // namespace lanewise::qos
