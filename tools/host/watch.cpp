#include "tools/host/watch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/netlink.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <thread>

#include "tools/host/files.hpp"
#include "tools/host/keeper.hpp"

namespace lanewise::host {
namespace {

using namespace std::chrono_literals;

// It sleeps between events, so as not to disturb the jobs on a compute node. The slow pass is for
// what raises none, such as a pins file that is edited on another machine over NFS.
constexpr std::chrono::milliseconds kLongestSleep = 60s;
// Two programs that each restore their own description must not spin.
constexpr std::chrono::milliseconds kShortestSleep = 50ms;

Diagnostic cannot_watch() {
  return {"HST112", "cannot watch for changes: " + last_error().message(),
          "check fs.inotify.max_user_instances, and that netlink sockets are allowed"};
}

// Adding a watch twice changes nothing. A file that has gone needs none.
void add_watches(const Descriptor& changes, const Machine& machine, const Path& pins_file) {
  for (const std::string& device : machine.device_names().value_or(std::vector<std::string>{}))
    inotify_add_watch(changes.number(), description_file(machine, device).c_str(), IN_MODIFY);
  // The pins' folder, or the nearest above it until that is made.
  std::error_code ignored;
  Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(pins_file), ignored);
  do {
    folder = folder.parent_path();
  } while (inotify_add_watch(changes.number(), folder.c_str(),
                             IN_CREATE | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE) < 0 &&
           folder.has_relative_path());
}

void drain(const Descriptor& events) {
  std::array<char, 8192> ignored{};
  while (read(events.number(), ignored.data(), ignored.size()) > 0) {
  }
}

}  // namespace

Diagnostic watch_names(ThisMachine& machine, const Path& pins_file) {
  const Descriptor changes(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  if (!changes) return cannot_watch();
  const Descriptor host_name(open(machine.host_name_file().c_str(), O_RDONLY | O_CLOEXEC));
  if (!host_name) return cannot("read", machine.host_name_file(), last_error());
  // inotify does not see what the kernel itself adds to sysfs.
  const Descriptor uevents(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT));
  const sockaddr_nl from_kernel{.nl_family = AF_NETLINK, .nl_pad = 0, .nl_pid = 0, .nl_groups = 1};
  if (!uevents || bind(uevents.number(), reinterpret_cast<const sockaddr*>(&from_kernel),
                       sizeof from_kernel) != 0) {
    return cannot_watch();
  }

  NameKeeper keeper(machine, pins_file);
  // A new host name shows as POLLERR, which needs no asking for.
  std::array<pollfd, 3> sources{
      {{changes.number(), POLLIN, 0}, {uevents.number(), POLLIN, 0}, {host_name.number(), 0, 0}}};
  do {
    // In this order, whatever changes after the pass has read it wakes the next one.
    drain(changes);
    drain(uevents);
    add_watches(changes, machine, pins_file);
    for (const std::string& line : keeper.pass()) fmt::print(stderr, "lanewise: {}\n", line);
    std::this_thread::sleep_for(kShortestSleep);
  } while (poll(sources.data(), sources.size(), kLongestSleep.count()) >= 0 || errno == EINTR);
  return cannot_watch();
}

}  // namespace lanewise::host
