// Node descriptions against their pins. All through sysfs, so that it works before ib_uverbs loads.
#pragma once

#include "tools/host/pins.hpp"

namespace lanewise::host {

enum class NameState : std::uint8_t { unpinned, held, drifted, restored, absent };

struct Name {
  Guid guid;
  std::string device{};       // empty if absent
  std::string description{};  // likewise
  std::optional<std::string> pattern{};
  std::optional<std::string> wanted{};  // the pattern on this host, if a device can hold that
  NameState state = NameState::unpinned;
};

struct NamesReport {
  std::vector<Name> names;
  Diagnostics warnings;
  Diagnostics problems;  // each leaves one device as it was, and stops no other
};

struct PinRequest {
  std::vector<std::string> devices{};  // all, if empty
  std::optional<std::string> description{};
  bool replace = false;
};

Path description_file(const Machine& machine, const std::string& device);

Result<NamesReport> list_names(const Machine& machine, const Pins& pins);
Result<NamesReport> apply_names(Machine& machine, const Pins& pins);
Result<NamesReport> pin_names(const Machine& machine, const Path& file, const PinRequest& request);
// Each is a device's name, or a GUID.
Result<void> unpin_names(const Machine& machine, const Path& file,
                         const std::vector<std::string>& devices);

}  // namespace lanewise::host
