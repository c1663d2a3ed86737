#include <CLI/CLI.hpp>

#include "routing/formats/net_file.hpp"
#include "tools/host/command.hpp"
#include "tools/load_fabric.hpp"
#include "tools/plan.hpp"

namespace lanewise {
namespace {

ExitCode run(int argc, char** argv) {
  CLI::App app("Plans deadlock-free routes for InfiniBand fabrics.", "lanewise");
  app.set_version_flag("--version", LANEWISE_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Examples:\n  lanewise plan cluster.ibnd --vls 4\n  lanewise gen torus:6x6,hosts=2,cut=3 > "
      "fabric.net");

  ExitCode outcome = ExitCode::fine;
  host::add_command(app, outcome);
  std::string name;
  PlanRequest request;
  CLI::App* plan_command =
      app.add_subcommand("plan", "Route and verify a fabric, as lanewise-lash would");
  plan_command->add_option("--vls", request.vls, "Data VLs on every port")
      ->check(CLI::IsMember({1, 2, 4, 8, 15}))
      ->capture_default_str();
  plan_command->add_option("--layers", request.max_layers, "At most this many layers")
      ->check(CLI::Range(1U, kMaxDataVls));
  plan_command->add_flag("--json", request.json, "Print JSON");
  CLI::App* gen_command = app.add_subcommand("gen", "Print a fabric as an ibsim file");
  for (CLI::App* command : {plan_command, gen_command}) {
    command
        ->add_option("FABRIC", name, "An ibnetdiscover or ibsim file, or a spec such as torus:4x4")
        ->required();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::fine : ExitCode::bad_input;
  }

  if (app.got_subcommand("host")) return outcome;
  const auto fabric = load_fabric(name);
  if (!fabric) return report(fabric.error(), ExitCode::bad_input);
  if (plan_command->parsed()) return plan(*fabric, request);
  fmt::print("{}", write_net_file(*fabric));
  return ExitCode::fine;
}

}  // namespace
}  // namespace lanewise

int main(int argc, char** argv) {
  try {
    const lanewise::ExitCode code = lanewise::run(argc, argv);
    if (std::fflush(stdout) == 0) return raw(code);
    std::perror("lanewise: cannot write the output");
  } catch (const std::exception& error) {
    std::cerr << "lanewise: " << error.what() << '\n';
  }
  return raw(lanewise::ExitCode::finding);
}
