#include "tools/exports.hpp"

#include "routing/formats/cable_lists.hpp"
#include "routing/formats/table_writers.hpp"
#include "routing/torus/conf.hpp"
#include "routing/verify/judgement.hpp"
#include "tools/analysis/sa_model.hpp"
#include "tools/input/files.hpp"
#include "tools/outcome.hpp"
#include "tools/planning.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

using Files = std::vector<std::pair<std::filesystem::path, Content>>;

// The `file` engine installs forwarding tables alone: every path is then on one SL and one VL.
Result<void> add_lfts(const std::string& path, const Snapshot& snapshot, Files& files) {
  InstalledTables alone;
  alone.forwarding = snapshot.tables->forwarding;
  const Judgement judgement = judge(snapshot.fabric, alone, thread_count());
  if (!judgement.is_safe()) {
    return fail({"CLI010",
                 "OpenSM's file engine has no SLs, and without them these tables are not safe: " +
                     judgement.findings.front().message,
                 "plan with --vls 1", path});
  }
  files.emplace_back(path, [&snapshot](const Sink& out) {
    write_lfts(snapshot.fabric, snapshot.tables->forwarding, out);
  });
  return {};
}

void write_ibacm(const Fabric& fabric, const SaModel& model, const Sink& out) {
  out("# ibacm route preload file, format opensm_full_v1\n# LID : SL : MTU : rate\n");
  for (const qos::End& from : model.roster.ends) {
    std::string text = port_heading(fabric, from.port);
    for (const qos::End& to : model.roster.ends) {
      // ibacm takes every line for a reversible path.
      const auto found = model.plain_answer(from.address.lid, to.address.lid);
      if (!found || !found->reversible) continue;
      fmt::format_to(std::back_inserter(text), "0x{:04X} : {} : {} : {}\n", raw(to.address.lid),
                     raw(found->sl), raw(found->mtu), code_of(found->rate));
    }
    out(text);
  }
}

// ibacm then answers from the file alone, so a guessed SL would be used on the wire.
Result<void> add_ibacm(const std::string& path, const Snapshot& snapshot, Files& files) {
  if (snapshot.tables->classes.empty())
    return fail(
        {"CLI010", "the input has no path SLs", "use the plugin's snapshot, or --live", path});
  files.emplace_back(path, [&snapshot, model = std::make_shared<SaModel>(snapshot)](
                               const Sink& out) { write_ibacm(snapshot.fabric, *model, out); });
  return {};
}

void add_dumps(const std::filesystem::path& folder, const Snapshot& snapshot, Files& files) {
  const Fabric& fabric = snapshot.fabric;
  const InstalledTables& tables = *snapshot.tables;
  files.emplace_back(folder / "opensm-subnet.lst", text_content(write_subnet_list(fabric)));
  files.emplace_back(folder / "opensm.fdbs",
                     [&](const Sink& out) { write_fdbs(fabric, tables.forwarding, out); });
  files.emplace_back(
      folder / "opensm.mcfdbs",
      text_content(write_mcfdbs(fabric, tables.groups.value_or(std::vector<MulticastGroup>{}))));
  if (tables.lanes)
    files.emplace_back(folder / "opensm-sl2vl.dump",
                       [&](const Sink& out) { write_sl_to_vl(fabric, *tables.lanes, out); });
  if (!tables.classes.empty())
    files.emplace_back(folder / "opensm-path-sl.dump", [&](const Sink& out) {
      write_path_sls(fabric, tables.classes.front(), out);
    });
}

Result<void> add_torus_conf(const std::string& path, const Fabric& fabric,
                            std::optional<TorusLayout> torus, Files& files) {
  if (!torus) torus = find_torus_layout(fabric);
  if (!torus)
    return fail(
        {"CLI010", "the fabric is no torus or mesh", "leave out --export-torus-conf", path});
  return write_torus_conf(fabric, *torus).transform([&](std::string text) {
    files.emplace_back(path, text_content(std::move(text)));
  });
}

}  // namespace

Result<void> write_exports(const Exports& exports, const Snapshot& snapshot,
                           std::optional<TorusLayout> torus) {
  if (!snapshot.tables && !(exports.lfts + exports.ibdmchk + exports.ibacm).empty())
    return fail({"CLI010", "the input has no tables to export", "add them, or use lanewise plan"});
  const Progress progress("exporting");
  Files files;
  Result<void> outcome;
  if (!exports.snapshot.empty())
    files.emplace_back(exports.snapshot, [&](const Sink& out) { write_snapshot(snapshot, out); });
  if (!exports.ibdmchk.empty()) add_dumps(exports.ibdmchk, snapshot, files);
  if (!exports.ibacm.empty()) outcome = add_ibacm(exports.ibacm, snapshot, files);
  if (outcome && !exports.lfts.empty()) outcome = add_lfts(exports.lfts, snapshot, files);
  if (outcome && !exports.torus_conf.empty())
    outcome = add_torus_conf(exports.torus_conf, snapshot.fabric, std::move(torus), files);
  std::error_code shows_when_writing;
  if (outcome && !exports.ibdmchk.empty())
    std::filesystem::create_directories(exports.ibdmchk, shows_when_writing);
  for (const auto& [path, content] : files) {
    if (outcome) outcome = write_file_at(path, content);
  }
  return outcome;
}

}  // namespace lanewise
