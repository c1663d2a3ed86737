// The file of pinned descriptions.
#pragma once

#include <functional>
#include <optional>

#include "routing/fabric/ids.hpp"
#include "tools/host/machine.hpp"

namespace lanewise::host {

using Pins = std::map<Guid, std::string>;  // patterns, by node GUID

// Sixteen hex digits, as sysfs (0002:c903:00a1:b2c3) or ibstat (0x0002c90300a1b2c3) prints them.
std::optional<Guid> parse_guid(std::string text);
std::string guid_text(Guid guid);

// A missing file has no pins.
Result<Pins> load_pins(const Path& file);

// Other edits wait meanwhile. If anything fails, the file stays as it was.
Result<void> edit_pins(const Path& file, const std::function<Result<void>(Pins&)>& edit);

}  // namespace lanewise::host
