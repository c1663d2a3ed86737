#include "routing/formats/unreadable.hpp"
#include "tools/commands.hpp"
#include "tools/json_output.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

void print_judgement(const Fabric& fabric, const Judgement& judgement, const Figures& figures) {
  fmt::print("switches {}, end ports {}, stretch {:.3f}, most host pairs on one cable {}\n",
             fabric.switch_count(), figures.summary.end_ports, figures.summary.stretch,
             figures.summary.max_load);
  for (const std::string& assumed : judgement.assumed) fmt::print("assumed: {}\n", assumed);
  if (judgement.asymmetric_pairs > 0) {
    fmt::print("note: {} pairs of LIDs have an SL that differs by direction\n",
               judgement.asymmetric_pairs);
  }
  for (const Diagnostic& finding : judgement.findings) fmt::print("{}\n", to_string(finding));
  if (!judgement.loop.empty()) fmt::print("each cable of the loop waits for room on the next:\n");
  for (const Buffer buffer : judgement.loop)
    fmt::print("  VL{:<2} {}\n", buffer % kSlCount, describe_cable(fabric, buffer / kSlCount));
  fmt::print("{}\n", judgement.is_safe()
                         ? "safe: every port is reached, and there is no credit loop"
                         : "NOT SAFE");
}

}  // namespace

ExitCode run_verify(const Request& request) {
  const Loaded loaded = load(request.source, Depth::path_sls);
  const Snapshot& snapshot = loaded.snapshot;
  if (!snapshot.tables) {
    refuse_input(
        {"DMP005", "this is a topology, with no forwarding tables to verify",
         "also name the output of dump_fts; OpenSM dumps them with -D 0x43; or use lanewise plan",
         loaded.title});
  }
  std::optional<Progress> progress(std::in_place, "verifying");
  const Judgement judgement = verdict_on(snapshot, request.fixed_sl);
  const Figures figures = figures_of(snapshot.fabric, snapshot.tables->forwarding, judgement.load);
  progress.reset();
  if (request.json) {
    print_json(snapshot.fabric, judgement, figures);
  } else {
    print_judgement(snapshot.fabric, judgement, figures);
  }
  return judgement.is_safe() ? ExitCode::fine : ExitCode::finding;
}

}  // namespace lanewise
