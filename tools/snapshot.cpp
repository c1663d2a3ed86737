#include "tools/commands.hpp"

namespace lanewise {

ExitCode run_snapshot(const Request& request) {
  Source source = request.source;
  source.is_live = source.is_live || source.inputs.empty();
  Exports exports = request.exports;
  exports.snapshot = request.output.empty() && !exports.any() ? "-" : request.output;
  const auto written = write_exports(exports, load(source, Depth::path_sls).snapshot);
  return written ? ExitCode::fine : report(written.error(), ExitCode::finding);
}

}  // namespace lanewise
