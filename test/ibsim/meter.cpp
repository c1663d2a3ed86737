#include "test/ibsim/meter.hpp"

#include <cstring>
#include <sstream>

#include "test/support/fabrics.hpp"

namespace lanewise::test {

namespace wire = sa::wire;

Meter::Meter(Subnet& subnet) : subnet_(subnet) {
  subnet.set_opensm_variable("LD_PRELOAD",
                             LANEWISE_UMAD2SIM ":" LANEWISE_BUILD_DIR "/lib/liblanewise_meter.so");
}

std::string Meter::settings(bool with_lanewise) {
  return with_lanewise ? "event_plugin_name lanewise,lanewise_meter\n"
                       : "event_plugin_name lanewise_meter\n";
}

void Meter::order(const std::string& name, std::span<const wire::Request> requests) const {
  const auto path = subnet_.folder() / (name + ".order");
  subnet_.write("draft", {reinterpret_cast<const char*>(requests.data()), requests.size_bytes()});
  std::filesystem::rename(subnet_.folder() / "draft", path);
  subnet_.await("the meter", [&] { return !std::filesystem::exists(path); });
}

std::vector<Meter::Reply> Meter::ask(std::span<const wire::Request> requests) const {
  order("answer", requests);
  const std::string bytes = read_file(subnet_.folder() / "replies");
  std::vector<Reply> replies;
  for (std::size_t at = 0; at < bytes.size();) {
    wire::Be32 size{};
    std::memcpy(&size, &bytes[at], sizeof size);
    const char* mad = &bytes[at + sizeof size];
    at += sizeof size + size;
    Reply& reply = replies.emplace_back();
    if (size == 0) continue;
    std::memcpy(&reply.header, mad, sizeof reply.header);
    if (reply.header.status != 0) continue;
    const auto* first = reinterpret_cast<const wire::PathRecord*>(mad + sizeof reply.header);
    reply.records.assign_range(std::span(first, (size - sizeof reply.header) / sizeof *first));
  }
  return replies;
}

Meter::Reading Meter::time(std::span<const wire::Request> requests) const {
  order("queries", requests);
  const Reading reading = readings("queries").back();
  return {reading.seconds, reading.count / sizeof(wire::PathRecord)};
}

Meter::Reading Meter::time_stock_policy() const {
  order("policy", {});
  return readings("policy").back();
}

std::vector<Meter::Reading> Meter::readings(const std::string& name) const {
  std::istringstream lines(read_file(subnet_.folder() / "meter.log"));
  std::vector<Reading> found;
  std::string word;
  for (Reading reading; lines >> word >> reading.seconds >> reading.count;) {
    if (word == name) found.push_back(reading);
  }
  return found;
}

}  // namespace lanewise::test
