#include "qos/findings.hpp"

namespace lanewise::qos {

void Findings::add(Position at, std::string code, std::string message, std::string remedy) {
  if (is_full()) {
    ++left_out_;
    return;
  }
  kept_.emplace(
      at, Diagnostic{std::move(code), std::move(message), std::move(remedy), where(file_, at)});
}

Diagnostics Findings::list() const {
  Diagnostics all;
  for (const auto& [at, finding] : kept_) all.push_back(finding);
  if (left_out_ > 0) {
    all.push_back({"QOS010", std::to_string(left_out_) + " more are not shown",
                   "put the others right first", file_});
  }
  return all;
}

}  // namespace lanewise::qos
