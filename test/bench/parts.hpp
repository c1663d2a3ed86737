// The parts of the benchmark. Each prints its tables, for `fabrics` or else for its own.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "test/bench/table.hpp"
#include "test/support/command.hpp"

namespace lanewise::bench {

using test::kProgram;

void measure_lash(Cells fabrics);
void measure_torus(Cells fabrics);
void measure_sa(Cells fabrics);
void measure_policy(Cells fabrics);
void measure_scale(Cells fabrics);
void measure_commands(Cells fabrics);

// From a spec or a topology file.
Fabric fabric_named(const std::string& name);
std::string label_of(const std::string& name);

// The number after a key of the command's JSON.
double figure_in(const std::string& json, const std::string& key);

// Of `count` hosts, one rule for each, in a form that stock OpenSM reads too.
std::string policy_of(const Fabric& fabric, std::size_t count);
inline constexpr unsigned kServices = 100;

}  // namespace lanewise::bench
