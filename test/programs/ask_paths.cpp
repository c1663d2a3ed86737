// ask_paths once|watch LIDS PKEY SERVICES: asks the SA for the path between every two LIDs up to
// LIDS, with each service ID from 1 to SERVICES. When an answer is not the same as before, it
// prints the two LIDs, the service and the SL, or -1 for a refusal. All paths start as refused.
//
// To watch, it waits for a line of input, and then asks round after round. After the next line it
// goes round once more, prints "done", and waits again.
#include <endian.h>
#include <fmt/core.h>
#include <infiniband/sa.h>
#include <infiniband/umad.h>
#include <infiniband/umad_sa.h>
#include <poll.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

constexpr int kRefused = -1;
constexpr int kMadSize = 256;

class Client {
 public:
  explicit Client(std::uint16_t pkey) : pkey_(pkey) {
    umad_port_t self{};
    umad_get_port(nullptr, 0, &self);
    manager_ = static_cast<int>(self.sm_lid);
    umad_release_port(&self);
  }
  [[nodiscard]] bool is_open() const { return agent_ >= 0; }

  // Asks again until there is an answer, as a subnet manager that is starting gives none.
  int sl_of(unsigned from, unsigned to, unsigned service) {
    constexpr int kMilliseconds = 100;
    auto* packet = static_cast<umad_sa_packet*>(umad_get_mad(buffer_.data()));
    const std::uint32_t number = ++asked_;
    ibv_path_record record{};
    record.service_id = htobe64(service);
    record.pkey = htobe16(pkey_);
    record.slid = htobe16(from);
    record.dlid = htobe16(to);
    for (;;) {
      buffer_.assign(buffer_.size(), 0);
      packet->mad_hdr.base_version = UMAD_BASE_VERSION;
      packet->mad_hdr.mgmt_class = UMAD_CLASS_SUBN_ADM;
      packet->mad_hdr.class_version = UMAD_SA_CLASS_VERSION;
      packet->mad_hdr.method = UMAD_METHOD_GET;
      packet->mad_hdr.tid = htobe64(number);
      packet->mad_hdr.attr_id = htobe16(UMAD_SA_ATTR_PATH_REC);
      packet->comp_mask = htobe64(0x2033);  // service ID, DLID, SLID and P_Key
      std::memcpy(&packet->data[0], &record, sizeof record);
      umad_set_addr(buffer_.data(), manager_, 1, 0, static_cast<int>(UMAD_QKEY));
      umad_send(port_, agent_, buffer_.data(), kMadSize, kMilliseconds, 0);
      for (int size = kMadSize; umad_recv(port_, buffer_.data(), &size, kMilliseconds) >= 0;) {
        const auto answered = static_cast<std::uint32_t>(be64toh(packet->mad_hdr.tid));
        if (umad_status(buffer_.data()) != 0 || answered != number) continue;
        std::memcpy(&record, &packet->data[0], sizeof record);
        return packet->mad_hdr.status == 0 ? be16toh(record.qosclass_sl) & 0xF : kRefused;
      }
    }
  }

 private:
  std::uint16_t pkey_;
  int manager_;
  int port_ = umad_open_port(nullptr, 0);
  int agent_ = umad_register(port_, UMAD_CLASS_SUBN_ADM, UMAD_SA_CLASS_VERSION, 0, nullptr);
  std::uint32_t asked_ = 0;
  std::vector<char> buffer_ = std::vector<char>(umad_size() + kMadSize);
};

bool take_line(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  char newline = 0;
  return poll(&input, 1, milliseconds) > 0 && read(STDIN_FILENO, &newline, 1) == 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return EXIT_FAILURE;
  const auto number = [&](int place) { return std::strtoul(argv[place], nullptr, 10); };
  Client client(number(3));
  if (!client.is_open()) return EXIT_FAILURE;
  const std::size_t lids = number(2);
  std::vector<int> answers(lids * lids * number(4), kRefused);
  std::size_t place = 0;
  const auto ask_next = [&] {
    place = (place + 1) % answers.size();
    const unsigned from = place % lids + 1;
    const unsigned to = place / lids % lids + 1;
    const unsigned service = place / lids / lids + 1;
    const int sl = client.sl_of(from, to, service);
    if (sl != answers[place]) fmt::print("{} {} {} {}\n", from, to, service, sl);
    answers[place] = sl;
  };
  const auto go_round = [&] {
    for (std::size_t left = answers.size(); left > 0; --left) ask_next();
  };
  if (std::strcmp(argv[1], "once") == 0) {
    go_round();
    return EXIT_SUCCESS;
  }
  while (take_line(-1)) {
    while (!take_line(0)) ask_next();
    go_round();
    std::puts("done");
    if (std::fflush(stdout) != 0) break;
  }
  return EXIT_FAILURE;
}
