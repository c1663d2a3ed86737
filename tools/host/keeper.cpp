#include "tools/host/keeper.hpp"

#include <fmt/core.h>

namespace lanewise::host {

std::vector<std::string> NameKeeper::pass() {
  std::vector<std::string> lines;
  std::set<std::string> problems;
  const auto note = [&](const Diagnostics& found) {
    for (const Diagnostic& problem : found) {
      const std::string line = to_string(problem);
      if (problems.insert(line).second && !known_problems_.contains(line)) lines.push_back(line);
    }
  };
  if (const auto pins = load_pins(file_)) {
    pins_ = *pins;
  } else {
    note(pins.error());
  }
  if (const auto report = apply_names(machine_, pins_)) {
    note(report->problems);
    for (const Name& name : report->names) {
      if (name.state == NameState::restored)
        lines.push_back(fmt::format("{}: restored {}", name.device, in_quotes(name.description)));
    }
  } else {
    note(report.error());
  }
  known_problems_ = std::move(problems);
  return lines;
}

}  // namespace lanewise::host
