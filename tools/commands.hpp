// The subcommands, each in a file of its name. They throw Unreadable for bad input.
#pragma once

#include "tools/exports.hpp"
#include "tools/outcome.hpp"
#include "tools/planning.hpp"

namespace lanewise {

// What all of them may be given; each takes its own part.
struct Request {
  Source source;
  EngineChoice engine;
  Exports exports;
  bool json = false;
  std::size_t most_listed = 10;  // 0 for all
  std::string output;

  std::vector<std::string> faults;
  bool fail_each = false;
  Sl fixed_sl = kNoSl;

  // The two ends of `explain`, and the two snapshots of `diff`.
  std::string first;
  std::string second;
  PathProbe query;

  std::string opensm = "opensm";  // the program
};

ExitCode run_plan(const Request& request);
ExitCode run_verify(const Request& request);
ExitCode run_explain(const Request& request);
ExitCode run_lint(const Request& request);
ExitCode run_diff(const Request& request);
ExitCode run_report(const Request& request);
ExitCode run_snapshot(const Request& request);
ExitCode run_gen(const Request& request);
ExitCode run_doctor(const Request& request);

}  // namespace lanewise
