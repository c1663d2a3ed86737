#include "tools/commands.hpp"
#include "tools/input/files.hpp"
#include "tools/json_output.hpp"
#include "tools/progress.hpp"
#include "tools/report/layout.hpp"
#include "tools/report/page.hpp"

namespace lanewise {

ExitCode run_report(const Request& request) {
  Loaded loaded = load(request.source, Depth::path_sls);
  const auto is_planned = plan_if_unrouted(loaded, request.engine);
  if (!is_planned) return report(is_planned.error(), ExitCode::finding);
  const Snapshot& snapshot = loaded.snapshot;

  std::optional<Progress> progress(std::in_place, "drawing");
  const Judgement judgement = verdict_on(snapshot, request.fixed_sl);
  page::Subject subject{loaded.title, snapshot, judgement};
  // Two spines over two leaves are also a ring, but nobody thinks of them so.
  if (!page::is_tree(snapshot.fabric)) subject.torus = find_torus_layout(snapshot.fabric);
  if (*is_planned)
    subject.notes.emplace_back("These routes are planned, not read from the switches.");
  if (request.fixed_sl != kNoSl)
    subject.notes.push_back(
        fmt::format("Hosts also send on SL {} without asking the SA.", raw(request.fixed_sl)));
  if (request.fixed_sl == kNoSl && judgement.is_safe() && !snapshot.tables->classes.empty()) {
    const bool is_safe = verdict_on(snapshot, Sl{0}).is_safe();
    subject.notes.push_back(fmt::format("Software that uses SL 0 without asking the SA is {}.",
                                        is_safe ? "safe too" : "NOT safe; --fixed-sl 0 shows why"));
  }
  const Content html = text_content(page::write_page(subject));
  progress.reset();

  if (const auto written = write_file_at(request.output, html); !written)
    return report(written.error(), ExitCode::finding);
  if (request.json && request.output != "-")
    print_json(snapshot.fabric, judgement,
               figures_of(snapshot.fabric, snapshot.tables->forwarding, judgement.load));
  return report(judgement.findings, judgement.is_safe() ? ExitCode::fine : ExitCode::finding);
}

}  // namespace lanewise
