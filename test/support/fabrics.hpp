// Short ways to the fabrics and routings that tests need. Each throws where it cannot deliver.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "routing/safe_routing.hpp"

namespace lanewise::test {

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error().front()));
  return std::move(*result);
}

// The first diagnostic as text; empty for a success.
template <class T>
std::string complaint(const Result<T>& result) {
  return result ? "" : to_string(result.error().front());
}

std::string read_file(const std::filesystem::path& path);
std::string data_file(const std::string& name);

Fabric generated(const std::string& spec, std::uint8_t vls = 8);
Fabric parsed(const std::string& text);
Fabric with_vls(const Fabric& fabric, std::uint8_t vls);

// Also throws if it took the last resort.
SafeRouting routed(const Fabric& fabric, const RoutingSettings& settings = {});

PortIndex port_of(const Fabric& fabric, const std::string& node, PortNumber number);

}  // namespace lanewise::test
