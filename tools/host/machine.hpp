// Everything that `lanewise host` asks of the machine. Tests put a scratch folder in its place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise::host {

using Path = std::filesystem::path;
using Count = std::int32_t;

// How many objects of each kind (qp, cq, ...) a device can hold; 0 for a kind that it lacks.
using Maxima = std::map<std::string, Count>;

class Machine {
 public:
  explicit Machine(Path root) : root_(std::move(root)) {}
  virtual ~Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  [[nodiscard]] Path file(const Path& absolute) const { return root_ / absolute.relative_path(); }
  [[nodiscard]] Path device_folder() const { return file("/sys/class/infiniband"); }
  [[nodiscard]] Path host_name_file() const { return file("/proc/sys/kernel/hostname"); }

  // Sorted. Having none is an error.
  [[nodiscard]] Result<std::vector<std::string>> device_names() const;
  // Up to the first dot, as rdma-ndd has it.
  [[nodiscard]] Result<std::string> short_host_name() const;

  [[nodiscard]] virtual Result<Maxima> query_maxima(const std::string& device) const = 0;
  // The kernel takes each write to one of its files as one whole request.
  [[nodiscard]] virtual std::error_code write(const Path& file, const std::string& request) = 0;

 private:
  Path root_;
};

class ThisMachine final : public Machine {
 public:
  ThisMachine() : Machine("/") {}
  [[nodiscard]] Result<Maxima> query_maxima(const std::string& device) const override;
  [[nodiscard]] std::error_code write(const Path& file, const std::string& request) override;
};

Diagnostic no_such_device(const std::string& name, const std::vector<std::string>& present);

}  // namespace lanewise::host
