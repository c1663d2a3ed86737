#pragma once

#include <catch2/catch.hpp>
#include <memory>
#include <sstream>

#include "test/support/scratch_folder.hpp"
#include "tools/host/cgroup.hpp"
#include "tools/host/files.hpp"

namespace lanewise::test {

// A machine called node7 in a scratch folder, whose files answer a write as the kernel's do.
class ScratchMachine : public host::Machine {
 public:
  explicit ScratchMachine(std::unique_ptr<ScratchFolder> folder = std::make_unique<ScratchFolder>())
      : Machine(folder->path()), folder_(std::move(folder)) {
    put("/proc/sys/kernel/hostname", "node7.example.org\n");
    put("/proc/self/mounts", "proc /proc proc rw 0 0\ncgroup2 /sys/fs/cgroup cgroup2 rw 0 0\n");
    put("/sys/fs/cgroup/cgroup.controllers", "cpu memory rdma\n");
  }

  void put(const host::Path& name, const std::string& text) const {
    std::filesystem::create_directories(file(name).parent_path());
    std::ofstream(file(name)) << text;
  }
  [[nodiscard]] std::string get(const host::Path& name) const {
    return host::read_text(file(name)).value();
  }

  void add_device(const std::string& name, const std::string& guid, const std::string& description,
                  const host::Maxima& device_maxima = {}) {
    put("/sys/class/infiniband/" + name + "/node_guid", guid + "\n");
    put("/sys/class/infiniband/" + name + "/node_desc", description + "\n");
    maxima[name] = device_maxima;
  }

  // After the devices.
  void add_cgroup(const std::string& name) const { add_controller(file("/sys/fs/cgroup" + name)); }

  [[nodiscard]] Result<host::Maxima> query_maxima(const std::string& device) const override {
    return maxima.at(device);
  }

  std::error_code write(const host::Path& to, const std::string& request) override {
    if (const auto fault = faults.find(writes++); fault != faults.end())
      return std::make_error_code(fault->second);
    if (to.filename() == "node_desc") {
      std::ofstream(to) << request.substr(0, 64) << '\n';
    } else if (to.filename() == "rdma.max") {
      merge_limits(to, request);
    } else {
      REQUIRE(request == "+rdma");
      REQUIRE(
          (to.parent_path() == file("/sys/fs/cgroup") || exists(to.parent_path() / "rdma.max")));
      for (const auto& child : std::filesystem::directory_iterator(to.parent_path()))
        if (child.is_directory()) add_controller(child);
    }
    return {};
  }

  std::map<std::string, host::Maxima> maxima;
  std::vector<std::string> resources{"hca_handle", "hca_object"};
  int writes = 0;
  std::map<int, std::errc> faults;  // by the number of the write

 private:
  void add_controller(const host::Path& folder) const {
    std::filesystem::create_directories(folder);
    for (const auto& [name, value] :
         {std::pair{"rdma.max", "max"}, {"rdma.current", "0"}, {"rdma.peak", "0"}}) {
      std::ofstream out(folder / name);
      for (const auto& device : maxima) {
        out << device.first << ' ';
        for (const std::string& resource : resources) out << resource << '=' << value << ' ';
        out << '\n';
      }
    }
  }

  static void merge_limits(const host::Path& to, const std::string& request) {
    std::string text = host::read_text(to).value();
    std::istringstream words(request);
    std::string device;
    words >> device;
    for (std::string word; words >> word;) {
      const std::size_t at = text.find(word.substr(0, word.find('=') + 1), text.find(device + ' '));
      text.replace(at, text.find(' ', at) - at, word);
    }
    std::ofstream(to) << text;
  }

  std::unique_ptr<ScratchFolder> folder_;
};

inline std::string codes(const Diagnostics& diagnostics) {
  std::string all;
  for (const Diagnostic& one : diagnostics) {
    CHECK(!one.remedy.empty());
    all += (all.empty() ? "" : " ") + one.code;
  }
  return all;
}

template <class T>
std::string codes(const Result<T>& result) {
  return result ? "fine" : codes(result.error());
}

}  // namespace lanewise::test
