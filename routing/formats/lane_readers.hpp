// SL2VL tables and path SLs, each in OpenSM's form or in that of ibdmchk and ibdiagnet.
#pragma once

#include <string_view>

#include "routing/tables/installed.hpp"

namespace lanewise {

// Both throw Unreadable.

// opensm-sl2vl.dump, or lines of "0xSWITCH IN OUT 0x01 0x23 ...", which may leave out hosts.
LaneTables read_sl_to_vl(const Fabric& fabric, std::string_view text, std::string_view source);

// ibacm's route preload file, or lines of "0xSOURCE DLID SL".
PathSls read_path_sls(const Fabric& fabric, std::string_view text, std::string_view source);

}  // namespace lanewise
