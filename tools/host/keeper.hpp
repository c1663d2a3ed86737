#pragma once

#include <set>

#include "tools/host/names.hpp"

namespace lanewise::host {

// Applies the pins again and again. While the file is bad, the last good pins hold.
class NameKeeper {
 public:
  NameKeeper(Machine& machine, Path file) : machine_(machine), file_(std::move(file)) {}

  // Returns lines for the log: what it restored, and problems that the last pass did not have.
  std::vector<std::string> pass();

 private:
  Machine& machine_;
  Path file_;
  Pins pins_;
  std::set<std::string> known_problems_;
};

}  // namespace lanewise::host
