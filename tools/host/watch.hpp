#pragma once

#include "tools/host/machine.hpp"

namespace lanewise::host {

// Keeps the pins applied, and logs to stderr. It returns only if it cannot go on watching.
//
// rdma-ndd overwrites descriptions after it has told systemd that it is ready, after udev has run
// every rule for a new or renamed device, and when the host name changes. No ordering of units or
// rules can come last, so this follows the writes themselves.
Diagnostic watch_names(ThisMachine& machine, const Path& pins_file);

}  // namespace lanewise::host
