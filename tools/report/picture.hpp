// The fabric as an SVG, with its controls and legend.
#pragma once

#include "routing/verify/judgement.hpp"
#include "tools/report/layout.hpp"

namespace lanewise::page {

std::string draw_fabric(const Fabric& fabric, const Layout& layout, const Judgement& judgement);

}  // namespace lanewise::page
