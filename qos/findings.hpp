#pragma once

#include <map>

#include "qos/position.hpp"

namespace lanewise::qos {

// Diagnostics about one file. Past a limit they are only counted.
class Findings {
 public:
  Findings(std::string file, std::size_t most) : file_(std::move(file)), most_(most) {}

  void add(Position at, std::string code, std::string message, std::string remedy);

  [[nodiscard]] bool empty() const { return kept_.empty(); }
  // Whether working out a remedy would be wasted.
  [[nodiscard]] bool is_full() const { return kept_.size() >= most_; }

  // In the order of the file.
  [[nodiscard]] Diagnostics list() const;

 private:
  std::string file_;
  std::size_t most_;
  std::multimap<Position, Diagnostic> kept_;
  std::size_t left_out_ = 0;
};

}  // namespace lanewise::qos
