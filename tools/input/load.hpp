// Everything that a subcommand is given, from files, a spec or the live fabric.
#pragma once

#include "tools/input/opensm_conf.hpp"
#include "tools/live/live.hpp"

namespace lanewise {

struct Source {
  std::vector<std::string> inputs;  // files, directories, or one spec
  bool is_live = false;
  LiveOptions live;

  // Each is empty if not given. The others replace the files that `config` names.
  std::string config;
  std::string policy;
  std::string partitions;
  std::string node_name_map;
  std::string torus_config;
  bool warns = true;  // of these files
};

// How much is read of a live fabric. Each includes those before it.
enum class Depth : std::uint8_t { topology, tables, path_sls };

struct Loaded {
  std::string title;
  Snapshot snapshot;  // the operator's files have replaced its options, policy and partitions
  OpensmConf conf;    // the same options
  std::optional<InputFile> torus_conf{};
  SlSet group_sls{};  // of multicast groups in the partition file
  std::shared_ptr<LiveSubnet> live{};
};

// Throws Unreadable, and prints warnings.
Loaded load(const Source& source, Depth depth);

}  // namespace lanewise
