#include "routing/formats/unreadable.hpp"
#include "tools/analysis/sa_model.hpp"
#include "tools/commands.hpp"
#include "tools/json_output.hpp"

namespace lanewise {
namespace {

void print_changes(const Changes& changes) {
  for (const auto& [name, list] : changes.lists()) {
    if (list->count == 0) continue;
    fmt::print("{}: {} changed\n", name, list->count);
    for (const std::string& example : list->examples) fmt::print("  {}\n", example);
    if (!list->is_complete) fmt::print("  ...\n");
  }
  for (const std::string& what : changes.not_compared)
    fmt::print("not compared, since only one of the two has them: {}\n", what);
  if (!changes.any()) fmt::print("no differences\n");
}

}  // namespace

ExitCode run_diff(const Request& request) {
  if (request.second.empty() != request.source.is_live) {
    refuse_input({"CLI009", "there are not two fabrics to compare",
                  "name two snapshots, or one and --live"});
  }
  Source before = request.source;
  before.inputs = {request.first};
  before.is_live = false;
  Source after = request.source;
  after.warns = false;
  if (!request.second.empty()) after.inputs = {request.second};
  Snapshot older = load(before, Depth::path_sls).snapshot;
  Snapshot newer = load(after, older.tables ? Depth::path_sls : Depth::topology).snapshot;
  // An engine's SLs by hint and an SA's answers can be compared only as answers.
  if (older.tables && newer.tables &&
      older.tables->classes_are_by_hint != newer.tables->classes_are_by_hint) {
    for (Snapshot* snapshot : {&older, &newer}) {
      std::vector<PathSls>& classes = snapshot->tables->classes;
      if (!classes.empty()) classes = {SaModel(*snapshot).plain_answers()};
    }
  }
  const Changes changes =
      compare(older, newer, request.most_listed == 0 ? SIZE_MAX : request.most_listed);
  request.json ? print_json(changes) : print_changes(changes);
  return changes.any() ? ExitCode::finding : ExitCode::fine;
}

}  // namespace lanewise
