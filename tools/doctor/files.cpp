#include <fmt/core.h>

#include "qos/parser.hpp"
#include "routing/formats/unreadable.hpp"
#include "routing/torus/conf.hpp"
#include "tools/doctor/checkup.hpp"
#include "tools/input/files.hpp"
#include "tools/input/partitions.hpp"

namespace lanewise {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  const char* key;
  const char* usual;  // OpenSM does without it if it is not there
  void (*read)(const InputFile&);
};

constexpr std::array<NamedFile, 4> kFiles{
    {{"qos_policy_file", "/etc/opensm/qos-policy.conf",
      [](const InputFile& file) { or_refuse(qos::parse_policy(file.text, file.name), ""); }},
     {"partition_config_file", "/etc/opensm/partitions.conf",
      [](const InputFile& file) { read_partition_file(file, Fabric(), Guid{}, false); }},
     {"torus_config", "/etc/opensm/torus-2QoS.conf",
      [](const InputFile& file) { or_refuse(parse_torus_conf(file.text, file.name), ""); }},
     {"node_name_map_name", "/etc/opensm/ib-node-name-map",
      [](const InputFile& file) { read_node_name_map(file); }}}};

}  // namespace

void check_files(const OpensmConf& conf, const fs::path& folder, Checkup& checkup) {
  for (const auto& [key, usual, read] : kFiles) {
    const fs::path path = folder / conf.text(key).value_or(usual);
    if (std::error_code error; path == usual && !fs::exists(path, error)) continue;
    try {
      read(or_refuse(read_file_at(path), ""));
      checkup.passed.push_back(fmt::format("{} {} is sound", key, in_quotes(path.string())));
    } catch (Unreadable& unreadable) {
      std::ranges::move(unreadable.problems, std::back_inserter(checkup.problems));
    }
    if (key == kFiles[0].key && !conf.flag("qos").value_or(false) &&
        !std::ranges::contains(checkup.lines_to_add, "qos TRUE")) {
      checkup.problems.push_back({"DOC003", "the policy has no effect while qos is off",
                                  "write \"qos TRUE\"", path.string()});
      checkup.lines_to_add.emplace_back("qos TRUE");
    }
  }
}

}  // namespace lanewise
