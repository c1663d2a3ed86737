// What --json prints. docs/commands.md lists the members.
#pragma once

#include "routing/verify/judgement.hpp"
#include "tools/analysis/changes.hpp"
#include "tools/analysis/explanation.hpp"
#include "tools/analysis/faults.hpp"
#include "tools/analysis/figures.hpp"
#include "tools/doctor/checkup.hpp"
#include "tools/planning.hpp"

namespace lanewise {

struct PlanOutput {
  const Planned& planned;  // after the faults, if there are any
  Figures figures;
  std::optional<std::pair<Fabric, Summary>> healthy{};  // before them
  FaultEffect what_if{};
  std::optional<std::vector<FaultEffect>> ranking{};
};

void print_json(const PlanOutput& plan);
void print_json(const Fabric& fabric, const Judgement& judgement, const Figures& figures);
void print_json(const Checkup& checkup);
void print_json(const Changes& changes);
void print_json(const Fabric& fabric, const Explanation& explanation);
void print_json(const Diagnostics& errors, const Diagnostics& warnings);

}  // namespace lanewise
