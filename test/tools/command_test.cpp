#include <sys/wait.h>

#include <catch2/catch.hpp>

#include "test/support/fabrics.hpp"
#include "test/support/process.hpp"
#include "test/support/scratch_folder.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;

struct Command {
  ScratchFolder folder;

  // Standard output and error, then "exit N".
  [[nodiscard]] std::string run(const std::vector<std::string>& command) const {
    Process process(command, {{"TMPDIR", folder.path()}}, folder.path() / "output");
    const int status = process.wait();
    return read_file(folder.path() / "output") + "exit " + std::to_string(WEXITSTATUS(status));
  }
};

constexpr const char* kLanewise = LANEWISE_BUILD_DIR "/bin/lanewise";

}  // namespace

TEST_CASE_METHOD(Command, "plan gives the same for a spec and for the file that gen makes of it") {
  const std::string expected = run({kLanewise, "plan", "torus:5,hosts=1", "--json"});
  CHECK_THAT(
      expected,
      Catch::StartsWith(R"({"safe":true,"sl0_safe":true,"engine":"lanewise-lash","layers":1,)"
                        R"("switches":5,"end_ports":5,"cables":5,"stretch":1.0,"max_load":3,)") &&
          Catch::EndsWith("exit 0"));
  const std::string net = run({kLanewise, "gen", "torus:5,hosts=1"});
  folder.write("ring.net", net.substr(0, net.rfind("exit 0")));
  CHECK(run({kLanewise, "plan", "ring.net", "--json"}) == expected);
  CHECK_THAT(run({kLanewise, "plan", "ring.net", "--vls", "1"}), Contains("stretch 1.067"));
  CHECK_THAT(run({kLanewise, "plan", "torus:9x9", "--layers", "2"}),
             Contains("layers per class 2"));
}

TEST_CASE_METHOD(Command, "bad input to the command gives its cause and exit 2") {
  folder.write("cut.net", "Switch 4 \"s\"\n[1] \"gone\"[1]\n");
  const auto [argument, cause] = GENERATE(table<std::string, std::string>(
      {{"missing.net", "missing.net: CLI002: cannot read it: No such file"},

       {"cut.net", "cut.net:2: NET006"},
       {"torus:0", "GEN001"},
       {"mesh:8000,hosts=0", "CLI003"},
       {"--vls=3", "--vls"}}));
  CHECK_THAT(run({kLanewise, "plan", argument}), Contains(cause) && Catch::EndsWith("exit 2"));
}

TEST_CASE_METHOD(Command, "the demo shows several SLs and leaves nothing behind") {
  CHECK_THAT(run({LANEWISE_DEMO, LANEWISE_BUILD_DIR}),
             Contains("routed and verified") && Contains(" SL 0  ") && Contains(" SL 1  ") &&
                 Catch::EndsWith("exit 0"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::error_code gone;
    CHECK_THAT(std::filesystem::read_symlink(process.path() / "cwd", gone).string(),
               !Contains(folder.path().string()));
  }
}

TEST_CASE_METHOD(Command, "the demo takes a user's file") {
  folder.write("my fabric.net", "\xEF\xBB\xBF" + data_file("odd.net"));
  CHECK_THAT(
      run({LANEWISE_DEMO, LANEWISE_BUILD_DIR, "my fabric.net"}),
      Contains("switches 5, end ports 5") && Contains(" mlx5_0 -> ") && Catch::EndsWith("exit 0"));
}

}  // namespace lanewise::test
