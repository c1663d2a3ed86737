// A policy file as blocks and fields, before any value is understood.
#pragma once

#include <optional>

#include "qos/findings.hpp"

namespace lanewise::qos {

// What stands between two commas.
struct Item {
  std::string text;
  std::string squeezed;  // without the blanks outside quotes, as stock OpenSM reads it
  Position at;
};

struct Field {
  std::string keyword;
  Position at;
  std::vector<Item> items;  // empty only after an error
};

struct Block {
  std::string_view kind;
  Position at;
  std::vector<Field> fields{};
  bool has_errors = false;  // a field that is missing may then be misspelt
};

// "protocol, selector items : sl"
struct UlpLine {
  std::string protocol;
  Field selector;  // with no keyword if there is none
  Item sl;
  Position at;
};

struct Outline {
  std::vector<Block> blocks;  // those that can have fields
  std::vector<UlpLine> ulps;
  std::optional<Position> upper_case;  // the first keyword that has some
};

// Reads on after each error, so as to find all of them.
Outline outline_of(std::string_view text, Findings& errors);

}  // namespace lanewise::qos
