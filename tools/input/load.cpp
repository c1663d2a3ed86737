#include "tools/input/load.hpp"

#include <fmt/format.h>

#include "routing/fabric/builder.hpp"
#include "routing/formats/unreadable.hpp"
#include "routing/generate/spec.hpp"
#include "sa/options.hpp"
#include "tools/analysis/sa_model.hpp"
#include "tools/input/files.hpp"
#include "tools/input/partitions.hpp"
#include "tools/outcome.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code error;
  // What cannot be looked at is there, so that reading it tells why.
  return fs::exists(path, error) || error;
}

bool is_spec(const std::string& name) {
  return name.contains(':') && !name.contains('/') && !is_there(name);
}

// The file that an option of opensm.conf names, or that OpenSM reads if it is not set.
std::optional<InputFile> configured_file(const Source& source, const OpensmConf& conf,
                                         const std::string& key, const std::string& usual,
                                         Diagnostics& warnings) {
  if (source.config.empty()) return std::nullopt;
  const std::optional<std::string> named = conf.text(key);
  if (!named && usual.empty()) return std::nullopt;
  const fs::path folder = fs::path(source.config).parent_path();
  const fs::path wanted = folder / named.value_or("/etc/opensm/" + usual);
  // A configuration that was copied from another machine brings its files along beside it.
  const fs::path beside = folder / wanted.filename();
  if (is_there(wanted)) return or_refuse(read_file_at(wanted), "");
  if (is_there(beside)) {
    warnings.push_back({"CFG003", fmt::format("there is no {}", in_quotes(wanted.string())),
                        "reading " + in_quotes(beside.string()) + " instead", source.config});
    return or_refuse(read_file_at(beside), "");
  }
  // A file that `opensm -c` wrote names the usual ones, whether they are there or not.
  if (named && wanted != "/etc/opensm/" + usual) {
    warnings.push_back({"CFG003", fmt::format("there is no {}", in_quotes(wanted.string())),
                        "going on without it, as OpenSM would", conf.where(key)});
  }
  return std::nullopt;
}

Snapshot read_all(const std::vector<std::string>& inputs) {
  const Progress progress("reading");
  if (inputs.size() == 1 && is_spec(inputs.front()))
    return {or_refuse(generate_fabric(inputs.front()), "")};
  std::vector<InputFile> files;
  for (const std::string& input : inputs)
    std::ranges::move(or_refuse(read_files_at(input), ""), std::back_inserter(files));
  return or_refuse(read_inputs(files), "");
}

Fabric renamed(const Fabric& fabric, const std::map<Guid, std::string>& names) {
  FabricBuilder builder(fabric);
  for (const auto& [guid, name] : names) {
    const PortIndex port = fabric.find_port(guid, 0);
    if (port != kNone) builder.set_name(fabric.port(port).node, name);
  }
  return builder.build().value();
}

// The operator's opensm.conf, and the files that it names.
struct Site {
  OpensmConf conf;
  std::optional<InputFile> policy;
  std::optional<InputFile> partitions;
  std::optional<InputFile> torus;
  std::map<Guid, std::string> names;
};

Site read_site(const Source& source) {
  Site site;
  Diagnostics warnings;
  if (!source.config.empty()) {
    site.conf = OpensmConf(or_refuse(read_file_at(source.config), ""), warnings);
    std::ranges::move(parse_options(site.conf.text("event_plugin_options").value_or("")).problems,
                      std::back_inserter(warnings));
  }
  const auto file = [&](const std::string& given, const std::string& key,
                        const std::string& usual) {
    return given.empty() ? configured_file(source, site.conf, key, usual, warnings)
                         : or_refuse(read_file_at(given), "");
  };
  site.policy = file(source.policy, "qos_policy_file", "qos-policy.conf");
  site.partitions = file(source.partitions, "partition_config_file", "partitions.conf");
  site.torus = file(source.torus_config, "torus_config", "torus-2QoS.conf");
  if (const auto names = file(source.node_name_map, "node_name_map_name", ""))
    site.names = read_node_name_map(*names);
  if (source.warns) warn(warnings);
  return site;
}

void apply(Site site, const Source& source, Loaded& loaded) {
  Snapshot& snapshot = loaded.snapshot;
  SaSetup& sa = snapshot.sa;
  if (!site.names.empty()) snapshot.fabric = renamed(snapshot.fabric, site.names);
  if (!source.config.empty()) {
    sa.options = site.conf.routing_options();
    sa.options["qos"] = site.conf.flag("qos").value_or(false) ? "TRUE" : "FALSE";
    sa.policy.reset();
  }
  if (!source.policy.empty()) sa.options["qos"] = "TRUE";
  if (site.policy) sa.policy = {site.policy->name, std::move(site.policy->text)};
  loaded.conf = source.config.empty() ? OpensmConf(sa.options, loaded.title) : std::move(site.conf);
  loaded.torus_conf = std::move(site.torus);
  if (site.partitions) {
    Partitions read = read_partition_file(*site.partitions, snapshot.fabric, sa.manager,
                                          loaded.conf.flag("allow_both_pkeys").value_or(false));
    sa.partitions = std::move(read.list);
    loaded.group_sls = read.group_sls;
  }
}

void ask_for_path_sls(Loaded& loaded) {
  constexpr std::size_t kMostProbes = 16;
  InstalledTables& tables = *loaded.snapshot.tables;
  std::vector<PathProbe> probes = probes_for(loaded.snapshot);
  if (probes.size() > kMostProbes) {
    tables.assumed.push_back(fmt::format("of {} kinds of query, the first {} show all SLs in use",
                                         probes.size(), kMostProbes));
    probes.resize(kMostProbes);
  } else if (loaded.snapshot.sa.options.empty()) {
    tables.assumed.emplace_back(
        "no policy is given (--config), so no service ID or QoS class leads to other SLs");
  }
  for (const PathProbe& probe : probes) tables.classes.push_back(loaded.live->path_sls(probe));
}

}  // namespace

Loaded load(const Source& source, Depth depth) {
  if (source.is_live == !source.inputs.empty()) {
    refuse_input({"CLI009",
                  source.is_live ? "both a fabric and --live are given" : "no fabric is given",
                  "name files, a directory or a spec such as torus:4x4, or else give --live"});
  }
  Site site = read_site(source);
  Loaded loaded;
  if (source.is_live) {
    LiveOptions options = source.live;
    if (options.m_key == 0) options.m_key = site.conf.number("m_key", UINT64_MAX).value_or(0);
    loaded.title = "The live fabric";
    loaded.live = std::make_shared<LiveSubnet>(options);
    loaded.snapshot = loaded.live->topology();
  } else {
    loaded.title = fmt::to_string(fmt::join(source.inputs, ", "));
    loaded.snapshot = read_all(source.inputs);
  }
  apply(std::move(site), source, loaded);
  if (loaded.live && depth >= Depth::tables) loaded.snapshot.tables = loaded.live->tables();
  if (loaded.live && depth >= Depth::path_sls && loaded.live->has_sa()) ask_for_path_sls(loaded);
  return loaded;
}

}  // namespace lanewise
