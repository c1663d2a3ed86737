#include "test/host/scratch_machine.hpp"
#include "tools/host/keeper.hpp"
#include "tools/host/output.hpp"
#include "tools/host/pattern.hpp"

namespace lanewise::host {
namespace {

using test::codes;

constexpr const char* kPins = "/etc/lanewise/names.json";

struct NamedAdapters : test::ScratchMachine {
  NamedAdapters() {
    add_device("mlx5_0", "0002:c903:00a1:b2c0", "node7 mlx5_0");
    add_device("mlx5_1", "0002:c903:00a1:b2c1", "node7 mlx5_1");
  }

  // As udev and rdma-ndd do between them.
  void rename(const std::string& from, const std::string& to) const {
    std::filesystem::rename(device_folder() / from, device_folder() / to);
    put("/sys/class/infiniband/" + to + "/node_desc", "node7 " + to + "\n");
  }
  [[nodiscard]] std::string description(const std::string& device) const {
    const std::string text = get("/sys/class/infiniband/" + device + "/node_desc");
    return text.substr(0, text.size() - 1);
  }
  [[nodiscard]] Pins pins() const { return load_pins(file(kPins)).value(); }
  Result<NamesReport> pin(const PinRequest& request = {}) {
    return pin_names(*this, file(kPins), request);
  }
  NamesReport apply() { return apply_names(*this, pins()).value(); }
};

TEST_CASE_METHOD(NamedAdapters, "a pinned description follows its GUID through a rename") {
  REQUIRE(pin({{"mlx5_0"}}));
  rename("mlx5_0", "ibp3s0");
  rename("mlx5_1", "mlx5_0");
  const auto listed = list_names(*this, pins());
  CHECK(as_text(listed.value()) ==
        "GUID                DEVICE  DESCRIPTION     STATE     PIN\n"
        "0x0002c90300a1b2c0  ibp3s0  \"node7 ibp3s0\"  drifted   \"%h mlx5_0\"\n"
        "0x0002c90300a1b2c1  mlx5_0  \"node7 mlx5_0\"  unpinned  -\n");
  CHECK_THAT(as_json(*listed), Catch::Contains("\"state\": \"drifted\""));
  CHECK(apply().names.at(0).state == NameState::restored);
  CHECK(description("ibp3s0") == "node7 mlx5_0");
  CHECK(apply().names.at(0).state == NameState::held);
  CHECK(writes == 1);  // each write may make the adapter send the subnet manager a trap
  put("/proc/sys/kernel/hostname", "node8\n");
  apply();
  CHECK(description("ibp3s0") == "node8 mlx5_0");
}

TEST_CASE("a description survives becoming a pattern") {
  const std::map<std::string, std::string> cases{{"n1 mlx5_0", "%h mlx5_0"},
                                                 {"n1.example.org n1", "%h.example.org n1"},
                                                 {"n10 ib-n1 n1_0 n1", "n10 ib-n1 n1_0 %h"},
                                                 {"100% %h n1\n", "100%% %%h %h\n"},
                                                 {" HCA-1 ", " HCA-1 "}};
  for (const auto& [description, pattern] : cases) {
    CHECK(to_pattern(description, "n1") == pattern);
    CHECK(expand_pattern(pattern, "n1").value() == description);
  }
  CHECK(to_pattern("a b", "") == "a b");
  for (const char* bad : {"", "%d", "50%"}) CHECK(codes(expand_pattern(bad, "n1")) == "HST005");
}

TEST_CASE_METHOD(NamedAdapters, "a description over 64 bytes is refused, never cut") {
  const std::string rest(59, 'x');
  CHECK(codes(pin({{"mlx5_0"}, "%h" + rest + "x"})) == "HST109");
  CHECK(codes(pin({{"mlx5_0"}, rest + "üüü"})) == "HST109");
  REQUIRE(pin());
  REQUIRE(pin({{"mlx5_0"}, "%h" + rest}));
  apply();
  CHECK(description("mlx5_0") == "node7" + rest);
  put("/proc/sys/kernel/hostname", "node10\n");
  CHECK(codes(apply().problems) == "HST109");
  CHECK(description("mlx5_0") == "node7" + rest);
  CHECK(description("mlx5_1") == "node10 mlx5_1");
}

TEST_CASE_METHOD(NamedAdapters, "pinning again loses no pin") {
  REQUIRE(pin());
  const Pins first = pins();
  std::filesystem::remove_all(device_folder() / "mlx5_1");
  CHECK(pin().value().names.at(1).state == NameState::absent);
  rename("mlx5_0", "ibp3s0");
  CHECK(codes(pin()) == "HST111");
  CHECK(codes(pin({{"mlx5_0"}})) == "HST003");
  CHECK(codes(pin({{"ibp3s0"}, "caf\xe9"})) == "HST005");
  CHECK(codes(unpin_names(*this, file(kPins), {"ibp3s0", "mlx5_1"})) == "HST003");
  CHECK(pins() == first);
  REQUIRE(pin({.replace = true}));
  REQUIRE(unpin_names(*this, file(kPins), {"0002:C903:00A1:B2C1"}));
  CHECK(pins() == Pins{{Guid{0x0002c90300a1b2c0}, "%h ibp3s0"}});
}

TEST_CASE_METHOD(NamedAdapters, "only a GUID that tells a device apart is pinned or applied") {
  add_device("mlx5_2", "0000:0000:0000:0000", "node7 mlx5_2");
  add_device("siw0", "0002:c903:00a1:b2c5", "");
  CHECK(codes(pin({{"mlx5_2"}})) == "HST110");
  CHECK(codes(pin({{}, "one name"})) == "HST003");
  CHECK(codes(pin().value().warnings) == "HST110 HST204");
  CHECK(pins().size() == 2);
  add_device("twin", "0002:c903:00a1:b2c0", "node7 twin");
  CHECK(codes(apply().problems) == "HST110 HST110");
  CHECK(writes == 0);
}

TEST_CASE_METHOD(NamedAdapters, "names: no driver support, no permission and no device") {
  REQUIRE(pin());
  put("/proc/sys/kernel/hostname", "node8\n");
  faults = {{0, std::errc::permission_denied}, {1, std::errc::operation_not_supported}};
  CHECK(codes(apply().problems) == "HST103");
  CHECK(codes(apply().problems) == "HST108");
  CHECK(description("mlx5_1") == "node8 mlx5_1");
  std::filesystem::remove_all(device_folder());
  CHECK(codes(pin()) == "HST101");
  CHECK(codes(list_names(*this, pins())) == "HST101");
}

TEST_CASE_METHOD(NamedAdapters, "version 1 of the pins file opens, however it was saved") {
  const std::string sample = read_text(LANEWISE_TEST_DATA "/pins/version-1.json").value();
  std::string from_windows = "\xef\xbb\xbf";
  for (const char letter : sample)
    from_windows += letter == '\n' ? "\r\n\r\n" : std::string{letter};
  for (const std::string& text : {sample, from_windows}) {
    put(kPins, text);
    CHECK(pins() == Pins{{Guid{0x0002c90300a1b2c0}, "%h mlx5_0"},
                         {Guid{0xb8599f0300d4e5f6}, "Lager \"Süd\" 100%%\n"}});
  }
}

TEST_CASE_METHOD(NamedAdapters, "a bad pins file is refused and left as it is") {
  const std::string one = R"({"guid": "0x0002c90300a1b2c0", "description": "a"})";
  const std::vector<std::string> texts{
      "",
      "[]",
      R"({"version": 2, "pins": []})",
      R"({"version": 1, "pins": null})",
      R"({"version": 1, "pins": [{"guid": "0x2", "description": "a"}]})",
      R"({"version": 1, "pins": [{"guid": "0x0002c90300a1b2c0"}]})",
      R"({"version": 1, "pins": [)" + one + "," + one + "]}"};
  for (const std::string& text : texts) {
    put(kPins, text);
    CHECK(codes(pin()) == "HST006");
    CHECK(get(kPins) == text);
  }
}

TEST_CASE_METHOD(NamedAdapters, "a pins file that is a link stays one") {
  put("/srv/names.json", R"({"version": 1, "pins": []})");
  std::filesystem::create_directories(file(kPins).parent_path());
  std::filesystem::create_symlink(file("/srv/names.json"), file(kPins));
  REQUIRE(pin());
  CHECK(load_pins(file("/srv/names.json")).value().size() == 2);
}

TEST_CASE_METHOD(NamedAdapters, "the keeper holds the last good pins, and complains once") {
  NameKeeper keeper(*this, file(kPins));
  CHECK(keeper.pass().empty());
  REQUIRE(pin());
  CHECK(keeper.pass().empty());
  put(kPins, "{");
  CHECK_THAT(keeper.pass().at(0), Catch::Contains("HST006"));
  rename("mlx5_0", "ibp3s0");
  CHECK(keeper.pass() == std::vector<std::string>{"ibp3s0: restored \"node7 mlx5_0\""});
  CHECK(description("ibp3s0") == "node7 mlx5_0");
}

}  // namespace
}  // namespace lanewise::host
