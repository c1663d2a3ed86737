#pragma once

#include "tools/outcome.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace lanewise::host {

// Adds `host`, whose subcommands run at the end of app.parse() and set `outcome`.
void add_command(CLI::App& app, ExitCode& outcome);

}  // namespace lanewise::host
