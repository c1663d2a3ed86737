// The Debian package, and `lanewise doctor`. Nothing is installed on this machine.
#include <catch2/catch.hpp>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/subnet.hpp"
#include "test/support/command.hpp"

namespace lanewise::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::EndsWith;
using Words = std::vector<std::string>;

constexpr const char* kLibraries = LANEWISE_BUILD_DIR "/lib";

std::string run_in(const fs::path& folder, Words command,
                   const std::string& libraries = kLibraries) {
  command.insert(command.begin(), {"env", "LD_LIBRARY_PATH=" + libraries});
  return output_of(command, folder);
}

}  // namespace

TEST_CASE("the package's plugin routes, answers saquery, and passes its own doctor") {
  Subnet subnet(write_net_file(generated("torus:7,hosts=1")));
  const fs::path root = subnet.folder() / "root";
  REQUIRE_THAT(
      run_in(subnet.folder(), {"sh", "-ec",
                               "cpack --config \"$0\" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=none; "
                               "dpkg-deb -x *.deb root;"
                               "dpkg-deb -f *.deb Depends | grep -F \"opensm (= $(dpkg-query -W -f "
                               "'${Version}' opensm))\"",
                               LANEWISE_BUILD_DIR "/CPackConfig.cmake"}),
      EndsWith("exit 0"));
  for (const char* file :
       {"share/man/man1/lanewise.1", "share/man/man1/lanewise-host.1",
        "share/bash-completion/completions/lanewise", "share/doc/lanewise/docs/sa.md",
        "lib/udev/rules.d/61-lanewise-names.rules"})
    CHECK(fs::exists(root / "usr" / file));
  CHECK_THAT(read_file(root / "usr/lib/systemd/system/lanewise-names.service"),
             Contains("ExecStart=/usr/bin/lanewise host"));

  std::string libraries;
  for (const auto& entry : fs::recursive_directory_iterator(root / "usr/lib")) {
    if (entry.path().filename() == "liblanewise.so") libraries = entry.path().parent_path();
  }
  const fs::path examples = root / "usr/share/doc/lanewise/docs/examples";
  subnet.write("qos-policy.conf", read_file(examples / "qos-policy.conf"));
  subnet.set_opensm_variable("LD_LIBRARY_PATH", libraries);
  subnet.start_opensm(read_file(examples / "opensm.conf"));
  CHECK(subnet.count_in_log("lanewise-lash tables configured") == 1);
  CHECK(subnet.count_in_log("lanewise: ERR") == 0);
  CHECK_THAT(subnet.run({"saquery", "-p", "--src-to-dst", "1:2"}), Contains("PathRecord dump"));

  const Words doctor{root / "usr/bin/lanewise", "doctor", "opensm.conf"};
  CHECK_THAT(run_in(subnet.folder(), doctor, libraries),
             Contains("has the plugin loaded") && EndsWith("exit 0"));
  fs::copy(libraries + "/liblanewise.so", root / "new");
  fs::rename(root / "new", libraries + "/liblanewise.so");
  CHECK_THAT(run_in(subnet.folder(), doctor, libraries),
             Contains("DOC004: the plugin's file has changed") && EndsWith("exit 1"));
}

TEST_CASE("doctor sees an opensm that has come up without the plugin") {
  Subnet subnet(write_net_file(generated("torus:3")));
  subnet.start_opensm("event_plugin_name lanewize");
  CHECK_THAT(run_in(subnet.folder(), {kProgram, "doctor", subnet.folder() / "opensm.conf"}),
             Contains("DOC004: it runs without the plugin") && EndsWith("exit 1"));
}

TEST_CASE("doctor's lines put opensm.conf right") {
  const auto [text, lines] = GENERATE(table<std::string, std::string>({
      {"", "event_plugin_name lanewise\nrouting_engine lanewise-lash,no_fallback\nqos TRUE\n"},
      {"event_plugin_name other\nrouting_engine ftree\n", "event_plugin_name other,lanewise\n"},
      {"event_plugin_name lanewise\nqos TRUE\nrouting_engine lanewise-torus\n",
       "routing_engine lanewise-torus,no_fallback\n"},
      {"event_plugin_name lanewise\nqos TRUE\nrouting_engine Lanewise-Torus,no_fallback\n",
       "routing_engine lanewise-torus,no_fallback\n"},
      {"event_plugin_name lanewise\nqos TRUE\nrouting_engine lanewise-lash,updn,no_fallback\n",
       "routing_engine lanewise-lash,no_fallback\n"},
      {"event_plugin_name lanewise\nrouting_engine ftree\nqos_policy_file policy\n", "qos TRUE\n"},
  }));
  const ScratchFolder folder;
  folder.write("policy", "qos-ulps\ndefault : 0\nend-qos-ulps\n");
  folder.write("conf", text);
  CHECK_THAT(run_in(folder.path(), {kProgram, "doctor", "conf"}),
             EndsWith("\n\n" + lines + "exit 1"));
  folder.write("conf", text + lines);
  CHECK_THAT(run_in(folder.path(), {kProgram, "doctor", "conf", "--json"}),
             EndsWith("\"problems\":[],\"lines_to_add\":[]}\nexit 0"));
}

TEST_CASE("doctor names a plugin, an OpenSM or a file that will not do") {
  const ScratchFolder folder;
  folder.write("conf",
               "qos_policy_file policy\ntorus_config gone\nevent_plugin_options lanewise.sa=no\n");
  folder.write("policy", "qos-ulps\ndefault : 16\nend-qos-ulps\n");
  folder.write("it's newer", "#!/bin/sh\necho OpenSM 9.9\n");
  fs::permissions(folder.path() / "it's newer", fs::perms::owner_all);
  CHECK_THAT(run_in(folder.path(), {kProgram, "doctor", "conf", "--opensm", "./it's newer"}),
             Contains("\"OpenSM 9.9\" will not load it") && Contains("policy:2:11: QOS007") &&
                 Contains("gone: CLI002") && Contains("OPT002") && EndsWith("exit 1"));
  folder.write("liblanewise.so", "");
  CHECK_THAT(run_in(folder.path(), {kProgram, "doctor", "conf"}, folder.path()),
             Contains("DOC001"));
  CHECK_THAT(run_in(folder.path(), {kProgram, "doctor", "missing"}), EndsWith("exit 2"));
}

}  // namespace lanewise::test
