// The report: one HTML page that loads nothing else.
#pragma once

#include "routing/formats/snapshot.hpp"
#include "routing/torus/layout.hpp"
#include "routing/verify/judgement.hpp"

namespace lanewise::page {

struct Subject {
  std::string title;
  const Snapshot& snapshot;  // with tables
  const Judgement& judgement;
  std::optional<TorusLayout> torus{};
  std::vector<std::string> notes{};
};

std::string write_page(const Subject& subject);

}  // namespace lanewise::page
