// Tables in the forms that OpenSM's `file` engine and ibdmchk read.
#pragma once

#include <string>

#include "routing/formats/sink.hpp"
#include "routing/tables/installed.hpp"

namespace lanewise {

void write_lfts(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Sink& out);
void write_fdbs(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Sink& out);
// The format has no SLs, so groups that are known to be on another SL than 0 are left out.
std::string write_mcfdbs(const Fabric& fabric, std::span<const MulticastGroup> groups);
void write_sl_to_vl(const Fabric& fabric, const LaneTables& lanes, const Sink& out);
void write_path_sls(const Fabric& fabric, const PathSls& paths, const Sink& out);

// The line with which OpenSM's dumps start an end port: Switch 0x..., base LID 2, "name"
std::string port_heading(const Fabric& fabric, PortIndex end);

}  // namespace lanewise
