#include "tools/host/machine.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <infiniband/verbs.h>

#include <algorithm>
#include <memory>
#include <span>

#include "tools/host/files.hpp"

namespace lanewise::host {
namespace {

Diagnostic cannot_query(const std::string& device, std::error_code error) {
  if (is_refused(error)) {
    return {"HST103", "no permission to open the device",
            "run as root, or give this user access to /dev/infiniband/uverbs*", device};
  }
  // Opening a device is itself charged to the caller's cgroup.
  const bool at_limit = error == std::errc::resource_unavailable_try_again;
  return {"HST105", "cannot ask the device for its maxima: " + error.message(),
          at_limit ? "this command's own cgroup is at its limit; run it from another"
                   : "load ib_uverbs and install ibverbs-providers, or choose others with --device",
          device};
}

}  // namespace

Result<std::vector<std::string>> Machine::device_names() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(device_folder(), error))
    names.push_back(entry.path().filename());
  if (error && error != std::errc::no_such_file_or_directory)
    return fail(cannot("read", device_folder(), error));
  if (names.empty()) {
    return fail({"HST101", "this machine has no RDMA device",
                 "load the adapter's driver (such as mlx5_ib), and check with 'rdma dev'"});
  }
  std::ranges::sort(names);
  return names;
}

Result<std::string> Machine::short_host_name() const {
  return read_text(host_name_file()).transform([](const std::string& name) {
    return name.substr(0, name.find_first_of(".\n"));
  });
}

Result<Maxima> ThisMachine::query_maxima(const std::string& device) const {
  int count = 0;
  const std::unique_ptr<ibv_device*, decltype(&ibv_free_device_list)> list(
      ibv_get_device_list(&count), ibv_free_device_list);
  if (!list) return fail(cannot_query(device, last_error()));
  for (ibv_device* candidate : std::span(list.get(), count)) {
    if (device != ibv_get_device_name(candidate)) continue;
    const std::unique_ptr<ibv_context, decltype(&ibv_close_device)> context(
        ibv_open_device(candidate), ibv_close_device);
    if (!context) return fail(cannot_query(device, last_error()));
    ibv_device_attr has{};
    if (const int error = ibv_query_device(context.get(), &has); error != 0)
      return fail(cannot_query(device, {error, std::generic_category()}));
    return Maxima{{"ah", has.max_ah}, {"cq", has.max_cq}, {"mr", has.max_mr},  {"mw", has.max_mw},
                  {"pd", has.max_pd}, {"qp", has.max_qp}, {"srq", has.max_srq}};
  }
  return fail(cannot_query(device, std::make_error_code(std::errc::no_such_device)));
}

std::error_code ThisMachine::write(const Path& file, const std::string& request) {
  const Descriptor out(open(file.c_str(), O_WRONLY | O_CLOEXEC));
  return out ? out.write(request) : last_error();
}

Diagnostic no_such_device(const std::string& name, const std::vector<std::string>& present) {
  return {"HST003", "no device " + in_quotes(name),
          fmt::format("choose from {}", fmt::join(present, ", "))};
}

}  // namespace lanewise::host
