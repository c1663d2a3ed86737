// What `lanewise doctor` looks at. Each check adds what it has found.
#pragma once

#include <filesystem>

#include "tools/input/opensm_conf.hpp"

namespace lanewise {

inline constexpr const char* kUsualConfig = "/etc/opensm/opensm.conf";

struct Checkup {
  std::vector<std::string> passed;
  Diagnostics problems;
  std::vector<std::string> lines_to_add;  // to opensm.conf
};

struct RunningOpensm {
  std::filesystem::path process;  // under /proc
  std::filesystem::path config;
  std::string engines;  // from its command line, which overrides `config`
};

std::vector<RunningOpensm> running_opensms();

// Whether the loader finds the plugin, and `program` is the OpenSM that it was built for.
void check_installation(const std::string& program, Checkup& checkup);

// `file` is for messages.
void check_plugin_settings(const OpensmConf& conf, const std::string& file, Checkup& checkup);
void check_engines(const OpensmConf& conf, const std::string& file, Checkup& checkup);

// Those that `conf` names. Relative names start from `folder`.
void check_files(const OpensmConf& conf, const std::filesystem::path& folder, Checkup& checkup);

void check_running(const RunningOpensm& opensm, Checkup& checkup);

}  // namespace lanewise
