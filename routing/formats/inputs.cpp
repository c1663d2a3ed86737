#include "routing/formats/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "routing/fabric/builder.hpp"
#include "routing/formats/cable_lists.hpp"
#include "routing/formats/forwarding_reader.hpp"
#include "routing/formats/lane_readers.hpp"
#include "routing/formats/net_file.hpp"

namespace lanewise {
namespace {

bool take_short_node_type(Scanner& in) {
  return in.take("SW ") || in.take("CA ") || in.take("RT ");
}

// After "Switch", "Channel Adapter" or "Router", and "0x".
Format format_of_port_dump(Scanner& in) {
  if (!in.take_through(",")) return Format::mcfdbs;
  return in.next_line() && in.take("0x") ? Format::path_sls : Format::sl_to_vl;
}

const InputFile* only_file(std::span<const InputFile> files, std::string_view what, Format first,
                           Format last) {
  const InputFile* found = nullptr;
  for (const InputFile& file : files) {
    if (file.format < first || file.format > last) continue;
    if (found != nullptr) {
      refuse_input({"DMP005", fmt::format("{} already gives the {}", in_quotes(found->name), what),
                    "name only one of the two", file.name});
    }
    found = &file;
  }
  return found;
}

Snapshot read_topology(const InputFile& file) {
  switch (file.format) {
    case Format::snapshot:
      return or_refuse(read_snapshot(file.text, file.name), file.name);
    case Format::port_list:
      return {read_port_list(file.text, file.name)};
    case Format::subnet_list:
      return {read_subnet_list(file.text, file.name)};
    default:
      return {or_refuse(read_net_file(file.text, file.name, MissingLids::leave), file.name)};
  }
}

void read_forwarding(std::span<const InputFile> files, bool knows_lmc, Snapshot& snapshot) {
  const Fabric listed = snapshot.fabric;
  ForwardingReader reader(listed);
  for (const InputFile& file : files) {
    if (file.format == Format::ibroute) reader.read_ibroute(file.text, file.name);
    if (file.format == Format::fdbs) reader.read_fdbs(file.text, file.name);
    if (file.format == Format::mcfdbs) reader.read_mcfdbs(file.text, file.name);
  }
  snapshot.fabric = reader.with_lids(knows_lmc);
  snapshot.tables = reader.tables(snapshot.fabric);
}

// What is like no format counts as a net file, and must not pass for a second topology.
void check_net_files(std::span<const InputFile> files) {
  const bool has_several = std::ranges::count_if(files, is_topology, &InputFile::format) > 1;
  for (const InputFile& file : files) {
    if (file.format != Format::net_file) continue;
    if (file.text.find_first_not_of(" \t\r\n") == std::string::npos)
      refuse_input({"DMP003", "the file is empty", "see whether what wrote it failed", file.name});
    if (has_several) read_topology(file);
  }
}

Snapshot read_all(std::span<const InputFile> files) {
  check_net_files(files);
  const InputFile* topology = only_file(files, "topology", Format::snapshot, Format::subnet_list);
  if (topology == nullptr) {
    refuse_input({"DMP005", "there are tables, but nothing tells how the switches are cabled",
                  "also name the output of ibnetdiscover, or opensm-subnet.lst",
                  files.empty() ? "" : files.front().name});
  }
  const bool has_forwarding = std::ranges::any_of(files, [](const InputFile& file) {
    return file.format >= Format::ibroute && file.format <= Format::mcfdbs;
  });
  Snapshot snapshot = read_topology(*topology);
  if (has_forwarding) read_forwarding(files, topology->format <= Format::net_file, snapshot);

  const InputFile* lanes = only_file(files, "SL2VL tables", Format::sl_to_vl, Format::sl_to_vl);
  const InputFile* paths = only_file(files, "path SLs", Format::path_sls, Format::path_sls);
  if (!snapshot.tables && (lanes != nullptr || paths != nullptr)) {
    refuse_input({"DMP005", "there are SLs, but no forwarding tables",
                  "also name the output of dump_fts, or opensm.fdbs",
                  (lanes != nullptr ? lanes : paths)->name});
  }
  if (lanes != nullptr) {
    snapshot.tables->lanes = read_sl_to_vl(snapshot.fabric, lanes->text, lanes->name);
    snapshot.tables->knows_arbitration = false;
  }
  if (paths != nullptr) {
    snapshot.tables->classes = {read_path_sls(snapshot.fabric, paths->text, paths->name)};
    snapshot.tables->classes_are_by_hint = false;
  }
  if (snapshot.tables && !snapshot.knows_vls) {
    // Whatever VL a table names is then taken to be operational.
    FabricBuilder builder(snapshot.fabric);
    builder.set_vls_everywhere(kMaxDataVls);
    snapshot.fabric = builder.build().value();
  }
  return snapshot;
}

}  // namespace

Format format_of(std::string_view text) {
  Scanner in(text, "");
  do {
    if (!in.next_line()) return Format::net_file;
  } while (take_chatter(in));
  if (in.take("{")) return take_short_node_type(in) ? Format::subnet_list : Format::snapshot;
  if (in.take("Unicast lids") || in.take("Multicast mlids")) return Format::ibroute;
  if (in.take("0x")) return in.take_through("0x") ? Format::sl_to_vl : Format::path_sls;
  if (Scanner port = in; take_node_type(port) && port.take("0x")) return format_of_port_dump(port);
  if (Scanner(in).take_through("dump_ucast_routes:")) return Format::fdbs;
  // A net file's "Ca 2" goes on with a quote, and a port list's with a second number.
  const bool has_number = take_short_node_type(in) && in.at_digit() && !in.take_word().empty();
  return has_number && in.at_digit() ? Format::port_list : Format::net_file;
}

Result<Snapshot> read_inputs(std::span<const InputFile> files) {
  return catching([&] { return read_all(files); });
}

}  // namespace lanewise
