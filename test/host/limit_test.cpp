#include "test/host/scratch_machine.hpp"
#include "tools/host/output.hpp"

namespace lanewise::host {
namespace {

using test::codes;

struct TwoAdapters : test::ScratchMachine {
  TwoAdapters() {
    add_device("mlx5_0", "0002:c903:00a1:b2c0", "", {{"qp", 1000}, {"cq", 50000}, {"mw", 0}});
    add_device("mlx5_1", "0002:c903:00a1:b2c1", "", {{"qp", 262144}, {"pd", 205}});
    for (const char* name : {"/jobs", "/jobs/a", "/jobs/a/step"}) add_cgroup(name);
  }

  // hca_handle and hca_object of mlx5_0, then of mlx5_1.
  [[nodiscard]] std::string limits(const std::string& cgroup) const {
    std::istringstream words(get("/sys/fs/cgroup" + cgroup + "/rdma.max"));
    std::string values;
    for (std::string word; words >> word;)
      if (word.contains('=')) values += ' ' + word.substr(word.find('=') + 1);
    return values.substr(1);
  }

  Result<LimitReport> limit(const LimitRequest& request) { return set_limits(*this, request); }
};

TEST_CASE_METHOD(TwoAdapters, "a percentage is of each device's scarcest kind of object") {
  const auto report = limit({"/jobs", "10"});
  REQUIRE(report);
  CHECK(limits("/jobs") == "max 100 max 20");
  CHECK(codes(report->warnings) == "HST201");
  CHECK(as_text(*report) ==
        "DEVICE  RESOURCE    USED  WAS  LIMIT  SHARE OF\n"
        "mlx5_0  hca_object  0     max  100    1000 (max_qp)\n"
        "mlx5_1  hca_object  0     max  20     205 (max_pd)\n");
  CHECK_THAT(as_json(*report), Catch::Contains("\"was\": null,\n      \"limit\": 100,"));
  REQUIRE(limit({"/jobs", "10"}));
  CHECK(limits("/jobs") == "max 100 max 20");
}

TEST_CASE("percentages are exact, and round down") {
  const auto of = [](const char* percent, Count whole) {
    return parse_wishes(percent, {}).value().share.value().of(whole);
  };
  CHECK(of("29", 100) == 29);
  CHECK(of("12.5%", 1007) == 125);
  CHECK(of(".0001", 16'777'216) == 16);
  CHECK(of("010", 1000) == 100);
  CHECK(of("100", 2'000'000'000) == 2'000'000'000);
}

TEST_CASE_METHOD(TwoAdapters, "bad percentages and settings change nothing") {
  for (const char* percent : {"", "0", "-5", "-0.5", "100.0001", "ten", "1e1", "nan", "10,5",
                              "1.2.3", "0.00001", "%", "10%%", "99999999999999999999"}) {
    CAPTURE(percent);
    CHECK(codes(limit({"/jobs", percent})) == "HST001");
  }
  for (const char* setting : {"hca_handle", "hca_handle=", "hca_handle=-1", "hca_handle=4k",
                              "hca_handle=2147483648", "hca_handle=1 hca_object=2"}) {
    CAPTURE(setting);
    CHECK(codes(limit({"/jobs", {}, {setting}})) == "HST001");
  }
  CHECK(codes(limit({"/jobs"})) == "HST001");
  CHECK(codes(limit({"/jobs", "5", {"hca_object=7"}})) == "HST001");
  CHECK(codes(limit({"/jobs", {}, {"hca_handle=1", "hca_handle=2"}})) == "HST001");
  CHECK(codes(limit({"/jobs", "5", {"hca_handles=7"}})) == "HST004");
  CHECK(codes(limit({"/jobs", "5", {}, {"mlx5_0", "mlx5_9"}})) == "HST003");
  CHECK(codes(limit({"/jobs", "0.2"})) == "HST106");  // 2 of mlx5_0, but none of mlx5_1
  maxima["mlx5_1"] = {{"qp", 0}};
  CHECK(codes(limit({"/jobs", "5"})) == "HST105");
  CHECK(writes == 0);
  CHECK(exit_code(limit({"/jobs", "0"}).error()) == ExitCode::bad_input);
}

TEST_CASE_METHOD(TwoAdapters, "absolute limits, max and a dry run") {
  CHECK(limit({"/jobs", "50", {"hca_handle=4"}, {"mlx5_0"}}).value().warnings.empty());
  CHECK(limits("/jobs") == "4 500 max max");
  const auto dry = limit({.cgroup = "/jobs", .percent = "1", .dry_run = true});
  CHECK(dry.value().changes.at(0).after == 10);
  CHECK(limits("/jobs") == "4 500 max max");
  REQUIRE(limit({"/jobs", "max"}));
  CHECK(limits("/jobs") == "4 max max max");
  REQUIRE(limit({"/jobs", {}, {"hca_object=0", "max"}}));
  CHECK(limits("/jobs") == "max 0 max 0");
}

TEST_CASE_METHOD(TwoAdapters, "a child's percentage is of the tightest limit above it") {
  REQUIRE(limit({"/jobs", {}, {"hca_object=400", "hca_handle=8"}}));
  REQUIRE(limit({"/jobs/a/step", "50"}));
  CHECK(limits("/jobs/a/step") == "max 200 max 102");  // mlx5_1 has fewer than its parent allows
  const auto above = limit({"/jobs/a", {}, {"hca_object=900"}, {"mlx5_0"}});
  CHECK(codes(above.value().warnings) == "HST203");
  REQUIRE(limit({"/jobs/a/step", "25"}));
  CHECK(limits("/jobs/a/step") == "max 100 max 51");
  add_cgroup("");  // as in a container, whose root is some cgroup of the host's
  REQUIRE(limit({"/", {}, {"hca_object=40"}}));
  REQUIRE(limit({"/jobs/a/step", "25"}));
  CHECK(limits("/jobs/a/step") == "max 10 max 10");
}

TEST_CASE_METHOD(TwoAdapters, "resources are learnt from the kernel") {
  resources.emplace_back("hca_memory");
  add_cgroup("/new");
  CHECK(codes(limit({"/new", "10"}).value().warnings) == "HST201 HST201");
  CHECK(limits("/new") == "max 100 max max 20 max");
  REQUIRE(limit({"/new", {}, {"hca_memory=9"}}));
  CHECK(limits("/new") == "max 100 9 max 20 9");
}

TEST_CASE_METHOD(TwoAdapters, "a cap under current use is set, with a warning") {
  put("/sys/fs/cgroup/jobs/rdma.current",
      "mlx5_0 hca_handle=1 hca_object=100 \nmlx5_1 hca_handle=1 hca_object=21 \n");
  const auto report = limit({"/jobs", "10", {"hca_handle=1"}});
  REQUIRE(codes(report.value().warnings) == "HST202");
  CHECK(report->warnings[0].where == "mlx5_1");
  CHECK(limits("/jobs") == "1 100 1 20");
}

TEST_CASE_METHOD(TwoAdapters, "a kernel that mishandles a removed cgroup's limits is pointed out") {
  std::filesystem::remove(file("/sys/fs/cgroup/jobs/rdma.peak"));
  CHECK(codes(limit({"/jobs", {}, {"hca_handle=4"}}).value().warnings) == "HST206");
  CHECK(limit({"/jobs", {}, {"hca_handle=5"}}).value().warnings.empty());
  CHECK(limit({"/jobs", {}, {"max"}}).value().warnings.empty());
}

TEST_CASE_METHOD(TwoAdapters, "a failed write leaves the earlier limits") {
  REQUIRE(limit({"/jobs", "50"}));
  faults[writes + 1] = std::errc::no_such_device;
  CHECK(codes(limit({"/jobs", "10", {"hca_handle=2"}})) == "HST104");
  CHECK(limits("/jobs") == "max 500 max 102");
  faults[writes + 1] = faults[writes + 2] = std::errc::not_enough_memory;
  const auto stuck = limit({"/jobs", "10"});
  REQUIRE(codes(stuck) == "HST104 HST107");
  CHECK_THAT(stuck.error()[1].remedy, Catch::Contains("mlx5_0 hca_object=500"));
}

TEST_CASE_METHOD(TwoAdapters, "a cgroup goes by its name, its folder or self") {
  put("/proc/self/cgroup", "3:cpu:/other\n0::/jobs/a\n");
  for (const char* name : {"/jobs/a", "jobs/a/", "/sys/fs/cgroup/jobs/a", "//jobs/./a/.", "self"})
    CHECK(find_cgroup(*this, name).value().name.string() == "/jobs/a");
  for (const char* name : {"/", "/sys/fs/cgroup", "/sys/fs/cgroup/"})
    CHECK(find_cgroup(*this, name).value().is_root());
  for (const char* name : {"", "/", "/job", "../../class", "/sys/class", "/jobs/rdma.max"})
    CHECK(codes(limit({name, "10"})) == "HST002");
}

TEST_CASE_METHOD(TwoAdapters, "cgroup v1 has the controller on a hierarchy of its own") {
  put("/proc/self/mounts",
      "cgroup2 /sys/fs/cgroup/unified cgroup2 rw 0 0\ncgroup /sys/fs/cgroup/cpu cgroup rw,cpu 0 0\n"
      "cgroup /sys/fs/cgroup/rdma cgroup rw,rdma 0 0\n");
  put("/sys/fs/cgroup/unified/cgroup.controllers", "\n");
  put("/proc/self/cgroup", "0::/other\n5:rdma:/a:b\n");
  add_cgroup("/rdma/a:b");
  REQUIRE(limit({"self", "10"}));
  CHECK(limits("/rdma/a:b") == "max 100 max 20");
}

TEST_CASE_METHOD(TwoAdapters, "the controller is enabled only on request") {
  put("/sys/fs/cgroup/jobs/a/step/x/y/cgroup.procs", "");
  LimitRequest request{"/jobs/a/step/x/y", "10"};
  CHECK(codes(limit(request)) == "HST102");
  CHECK(codes(read_usage(*this, request.cgroup)) == "HST102");
  request.enable_controller = request.dry_run = true;
  CHECK(codes(limit(request)) == "HST102");
  CHECK(writes == 0);
  request.dry_run = false;
  faults[0] = std::errc::device_or_resource_busy;
  CHECK(codes(limit(request)) == "HST102");
  REQUIRE(limit(request));
  CHECK(limits(request.cgroup) == "max 100 max 20");
}

TEST_CASE_METHOD(TwoAdapters, "no permission, no controller and no device each give one message") {
  faults[0] = std::errc::permission_denied;
  CHECK(codes(limit({"/jobs", "10"})) == "HST103");
  put("/sys/fs/cgroup/cgroup.controllers", "cpu memory\n");
  CHECK(codes(limit({"/jobs", "10"})) == "HST102");
  CHECK(codes(read_usage(*this, "/")) == "HST102");
  std::filesystem::remove_all(device_folder());
  CHECK(codes(limit({"/jobs", "10"})) == "HST101");
  CHECK(codes(read_usage(*this, "/")) == "HST101");
  CHECK(exit_code(limit({"/jobs", "10"}).error()) == ExitCode::finding);
}

TEST_CASE_METHOD(TwoAdapters, "usage shows use against the limit that holds") {
  CHECK(read_usage(*this, "/").value().rows.empty());
  CHECK(read_usage(*this, "/jobs").value().rows.size() == 4);
  REQUIRE(limit({"/jobs", "20", {}, {"mlx5_0"}}));
  add_cgroup("/jobs/b\x1b");
  for (const std::string name : {"/jobs", "/jobs/b\x1b"})
    put("/sys/fs/cgroup" + name + "/rdma.current", "mlx5_0 hca_handle=2 hca_object=50 \n");
  put("/sys/fs/cgroup/jobs/a/rdma.current", "mlx5_0 broken\n");
  const auto report = read_usage(*this, "/");
  CHECK(as_text(report.value()) ==
        "CGROUP         DEVICE  RESOURCE    USED  LIMIT  EFFECTIVE  FULL\n"
        "/jobs          mlx5_0  hca_handle  2     max    max        -\n"
        "/jobs          mlx5_0  hca_object  50    200    200        25%\n"
        "\"/jobs/b\\x1b\"  mlx5_0  hca_handle  2     max    max        -\n"
        "\"/jobs/b\\x1b\"  mlx5_0  hca_object  50    max    200        25%\n");
  CHECK(codes(report->warnings) == "HST104");
  CHECK_THAT(as_json(read_usage(*this, "/jobs/b\x1b").value()),
             Catch::Contains("\"limit\": null,\n      \"effective_limit\": 200"));
}

}  // namespace
}  // namespace lanewise::host
