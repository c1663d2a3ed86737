// allocate_verbs DEVICE handle|pd|cq|qp|mr MOST [hold]
// Allocates until that fails or it has MOST, and prints how many it got and why it stopped.
#include <infiniband/verbs.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <system_error>
#include <vector>

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  ibv_device** device = ibv_get_device_list(nullptr);
  if (words.size() < 3 || device == nullptr) return 2;
  while (*device != nullptr && words[0] != ibv_get_device_name(*device)) ++device;
  if (*device == nullptr) return 2;

  const std::string& kind = words[1];
  ibv_context* context = kind == "handle" ? nullptr : ibv_open_device(*device);
  if (kind != "handle" && context == nullptr) return 2;
  const auto new_cq = [&] { return ibv_create_cq(context, 1, nullptr, nullptr, 0); };
  ibv_pd* domain = kind == "qp" || kind == "mr" ? ibv_alloc_pd(context) : nullptr;
  ibv_cq* queue = kind == "qp" ? new_cq() : nullptr;
  ibv_qp_init_attr pair{nullptr, queue, queue, nullptr, {1, 1, 1, 1, 0}, IBV_QPT_RC, 0};
  const std::map<std::string, std::function<void*()>> makers{
      {"handle", [&] { return ibv_open_device(*device); }},
      {"pd", [&] { return ibv_alloc_pd(context); }},
      {"cq", new_cq},
      {"qp", [&] { return ibv_create_qp(domain, &pair); }},
      {"mr", [&] { return ibv_reg_mr(domain, &pair, sizeof pair, 0); }}};

  const int most = std::stoi(words[2]);
  int count = 0;
  while (count < most && makers.at(kind)() != nullptr) ++count;
  const std::string why = count == most ? "enough" : std::generic_category().message(errno);
  std::cout << count << ' ' << why << '\n' << std::flush;
  if (words.back() == "hold") pause();
  return 0;
}
