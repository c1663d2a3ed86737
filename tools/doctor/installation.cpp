#include <dlfcn.h>
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "tools/doctor/checkup.hpp"

namespace lanewise {
namespace {

constexpr const char* kPlugin = "liblanewise.so";

// "OpenSM 3.3.23", or empty.
std::string version_of(const std::string& program) {
  const std::string command = fmt::format("PATH=$PATH:/usr/sbin:/sbin '{}' --version 2>/dev/null",
                                          boost::replace_all_copy(program, "'", "'\\''"));
  // NOLINTNEXTLINE(bugprone-command-processor): the one word from outside is quoted
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::array<char, 256> line{};
  while (output && std::fgets(line.data(), line.size(), output.get()) != nullptr) {
    const std::string_view text(line.data());
    if (text.starts_with("OpenSM ")) return std::string(text.substr(0, text.find('\n')));
  }
  return {};
}

}  // namespace

void check_installation(const std::string& program, Checkup& checkup) {
  // As OpenSM does it. The plugin's calls into OpenSM stay unbound, and none is made.
  void* library = dlopen(kPlugin, RTLD_LAZY);
  void* plugin = library != nullptr ? dlsym(library, "osm_event_plugin") : nullptr;
  Dl_info found{};
  if (plugin == nullptr || dladdr(plugin, &found) == 0) {
    const char* cause = dlerror();  // NOLINT(concurrency-mt-unsafe)
    checkup.problems.push_back(
        {"DOC001",
         fmt::format("OpenSM cannot load the plugin: {}", cause != nullptr ? cause : kPlugin),
         "install the package, or put the file on the library path and run ldconfig"});
    return;
  }
  const std::string built_for = *static_cast<const char* const*>(plugin);  // its first member
  const std::string version = version_of(program);
  if (version.empty()) {
    checkup.problems.push_back({"DOC002", fmt::format("cannot run {}", in_quotes(program)),
                                "install OpenSM, or name the program with --opensm"});
  } else if (version != built_for) {
    checkup.problems.push_back(
        {"DOC002",
         fmt::format("it is built for {}, and {} will not load it", built_for, in_quotes(version)),
         "rebuild it with that OpenSM's headers", found.dli_fname});
  } else {
    checkup.passed.push_back(fmt::format("{} is built for this {}", found.dli_fname, version));
  }
}

}  // namespace lanewise
