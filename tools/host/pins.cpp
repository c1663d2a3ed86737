#include "tools/host/pins.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "tools/host/files.hpp"

namespace lanewise::host {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

Result<Pins> parse_pins(const std::string& text, const Path& file) {
  const auto bad = [&](const std::string& what) {
    return fail({"HST006", what, "correct the file, or remove it and pin again", file});
  };
  try {
    const Json document = Json::parse(text);
    if (const Json& version = document.at("version"); version != kVersion) {
      return fail({"HST006", fmt::format("format version {} is unknown", version.dump()),
                   "use the release of Lanewise that wrote it", file});
    }
    Pins pins;
    for (const Json& pin : document.at("pins").get_ref<const Json::array_t&>()) {
      const auto name = pin.at("guid").get<std::string>();
      const auto guid = parse_guid(name);
      if (!guid) return bad(in_quotes(name) + " is not a GUID of 16 hex digits");
      if (!pins.emplace(*guid, pin.at("description").get<std::string>()).second)
        return bad(guid_text(*guid) + " is pinned twice");
    }
    return pins;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return bad(std::string(what.substr(what.find("] ") + 2)));  // past the library's own code
  }
}

Result<std::string> print_pins(const Pins& pins) {
  Json list = Json::array();
  for (const auto& [guid, pattern] : pins) {
    list.push_back({{"guid", guid_text(guid)}, {"description", pattern}});
    try {
      list.back().dump();
    } catch (const Json::type_error&) {
      return fail({"HST005", in_quotes(pattern) + " is not UTF-8, as a node description must be",
                   "pin another, with --device and --description", guid_text(guid)});
    }
  }
  return Json{{"version", kVersion}, {"pins", list}}.dump(2) + '\n';
}

}  // namespace

std::optional<Guid> parse_guid(std::string text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.erase(0, 2);
  std::erase(text, ':');
  std::uint64_t value = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 16 || std::from_chars(text.data(), end, value, 16).ptr != end)
    return std::nullopt;
  return Guid{value};
}

std::string guid_text(Guid guid) { return fmt::format("{:#018x}", raw(guid)); }

Result<Pins> load_pins(const Path& file) {
  std::error_code error;
  if (!std::filesystem::exists(file, error) && !error) return Pins{};
  return read_text(file).and_then([&](const std::string& text) { return parse_pins(text, file); });
}

Result<void> edit_pins(const Path& file, const std::function<Result<void>(Pins&)>& edit) {
  std::error_code error;
  // A link, as configuration management makes them, stays a link.
  const Path target = std::filesystem::weakly_canonical(std::filesystem::absolute(file), error);
  if (!error) std::filesystem::create_directories(target.parent_path(), error);
  if (error) return fail(cannot("write", file, error));
  const Descriptor folder(open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (!folder || flock(folder.number(), LOCK_EX) != 0)
    return fail(cannot("write", file, last_error()));

  auto pins = load_pins(file);
  if (!pins) return std::unexpected(pins.error());
  const auto text = edit(*pins).and_then([&] { return print_pins(*pins); });
  if (!text) return std::unexpected(text.error());
  error = replace_file(target, *text);
  if (!error && fsync(folder.number()) != 0) error = last_error();
  if (error) return fail(cannot("write", file, error));
  return {};
}

}  // namespace lanewise::host
