#include "routing/fabric/builder.hpp"
#include "routing/formats/net_file.hpp"
#include "routing/formats/unreadable.hpp"
#include "tools/commands.hpp"
#include "tools/input/files.hpp"

namespace lanewise {

ExitCode run_gen(const Request& request) {
  const Loaded loaded = load(request.source, Depth::topology);
  FabricBuilder builder(loaded.snapshot.fabric);
  const Fabric fabric = or_refuse(
      builder.assign_missing_lids().and_then([&] { return builder.build(); }), loaded.title);
  const auto written = write_file_at(request.output.empty() ? "-" : request.output,
                                     text_content(write_net_file(fabric)));
  return written ? ExitCode::fine : report(written.error(), ExitCode::finding);
}

}  // namespace lanewise
