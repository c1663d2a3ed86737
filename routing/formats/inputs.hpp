// Tells the formats of input files apart by their content, and puts the files together.
#pragma once

#include <span>

#include "routing/formats/snapshot.hpp"

namespace lanewise {

// In the order in which they are read.
enum class Format : std::uint8_t {
  snapshot,
  net_file,
  port_list,
  subnet_list,
  ibroute,
  fdbs,
  mcfdbs,
  sl_to_vl,
  path_sls
};

// The first lines are enough. What is like no other format counts as a net file.
Format format_of(std::string_view text);

inline bool is_topology(Format format) { return format <= Format::subnet_list; }

struct InputFile {
  std::string name;
  std::string text;
  Format format = format_of(text);
};

// One topology or snapshot, and any tables. Forwarding tables replace all of a snapshot's.
// Ports that the files give no LID have none.
Result<Snapshot> read_inputs(std::span<const InputFile> files);

}  // namespace lanewise
