// The command line. Only this file and the host subcommand's know CLI11.
#include <CLI/CLI.hpp>

#include "routing/formats/unreadable.hpp"
#include "tools/commands.hpp"
#include "tools/host/command.hpp"

namespace lanewise {
namespace {

constexpr const char* kFabricHelp =
    "Files or directories: ibnetdiscover (also -p), ibsim, ibroute, dump_fts, OpenSM's dumps, a "
    "snapshot; or a spec such as torus:8x8x8,cut=3";

// One subcommand, and the groups of options that several share.
class Command {
 public:
  Command(CLI::App& parent, Request& request, const char* name, const char* purpose,
          const std::vector<std::string>& examples)
      : app_(*parent.add_subcommand(name, purpose)), request_(request) {
    std::string footer = "Examples:";
    for (const std::string& example : examples) footer += "\n  " + example;
    app_.footer(footer);
  }

  CLI::App* operator->() const { return &app_; }

  // CLI11 would take "-1" and "017" for other numbers than users mean.
  template <class Number>
  CLI::Option* number(const std::string& name, Number& target, std::uint64_t highest,
                      const std::string& help) {
    const auto store = [&target, name, highest](const std::string& text) {
      const bool is_decimal = text.find_first_not_of("0123456789") == std::string::npos;
      const std::size_t start =
          is_decimal ? std::min(text.find_first_not_of('0'), text.size() - 1) : 0;
      const auto value = c_number(text.empty() ? text : text.substr(start));
      if (!value || *value > highest)
        throw CLI::ValidationError(
            name, fmt::format("{} is not a number from 0 to {}", in_quotes(text), highest));
      if constexpr (requires { typename Number::value_type; }) {
        target = static_cast<Number::value_type>(*value);
      } else {
        target = static_cast<Number>(*value);
      }
    };
    return app_.add_option_function<std::string>(name, store, help)->type_name("N");
  }

  CLI::Option* file(const std::string& name, std::string& target, const std::string& help) {
    return app_.add_option(name, target, help)->type_name("FILE");
  }

  Command& fabric(const std::string& name = "FABRIC") {
    app_.add_option(name, request_.source.inputs, kFabricHelp)->type_name("");
    return live();
  }

  Command& live() {
    constexpr const char* kGroup = "A live fabric";
    Source& source = request_.source;
    app_.add_flag("--live", source.is_live, "Read the fabric that this host is on")->group(kGroup);
    app_.add_option("-C,--ca", source.live.device, "The local adapter, if not the first active one")
        ->group(kGroup);
    number("-P,--port", source.live.port, kMaxPorts, "Its port")->group(kGroup);
    number("--m-key", source.live.m_key, UINT64_MAX,
           "The subnet's M_Key, if --config does not give it")
        ->group(kGroup);
    app_.add_flag("--no-sa", source.live.skip_sa, "Do not ask the SA for the SL of every path")
        ->group(kGroup);
    return *this;
  }

  Command& config(bool with_policy = true) {
    constexpr const char* kGroup = "The operator's files";
    Source& source = request_.source;
    file("--config", source.config, "opensm.conf, and with it the files that it names")
        ->group(kGroup);
    if (with_policy) file("--policy", source.policy, "The QoS policy")->group(kGroup);
    file("--partitions", source.partitions, "partitions.conf")->group(kGroup);
    file("--node-name-map", source.node_name_map, "Names for node GUIDs")->group(kGroup);
    file("--torus-config", source.torus_config, "torus-2QoS.conf")->group(kGroup);
    return *this;
  }

  Command& engine() {
    EngineChoice& choice = request_.engine;
    const std::map<std::string, std::string> engines{{"lanewise-lash", "lash"},
                                                     {"lanewise-torus", "torus"}};
    app_.add_option("--engine", choice.engine, "Route with this engine (lash, unless configured)")
        ->check(CLI::IsMember({"lash", "torus"}))
        ->transform(CLI::Transformer(engines).description(""));
    app_.add_option("--vls", choice.vls, "Data VLs on every port (8, unless known or configured)")
        ->check(CLI::IsMember({1, 2, 4, 8, 15}));
    app_.add_option("--layers", choice.max_layers, "At most this many layers")
        ->check(CLI::Range(1U, kMaxDataVls));
    return *this;
  }

  Command& exports() {
    constexpr const char* kGroup = "Exports";
    Exports& to = request_.exports;
    file("--export-lfts", to.lfts, "For OpenSM's file engine, which has no SLs: plans for one VL")
        ->group(kGroup);
    file("--export-ibdmchk", to.ibdmchk, "Dumps for ibdmchk")->type_name("DIR")->group(kGroup);
    file("--export-torus-conf", to.torus_conf, "A torus-2QoS.conf for the torus found")
        ->group(kGroup);
    file("--export-ibacm", to.ibacm, "ibacm's route preload file (opensm_full_v1)")->group(kGroup);
    return *this;
  }

  Command& fixed_sl() {
    number("--fixed-sl", request_.fixed_sl, kSlCount - 1,
           "Hosts also send on this SL without asking the SA");
    return *this;
  }

  Command& json() {
    app_.add_flag("--json", request_.json, "Print JSON");
    return *this;
  }

  Command& top(const std::string& what) {
    number("--top", request_.most_listed, UINT32_MAX,
           "List this many " + what + " (10); 0 for all");
    return *this;
  }

 private:
  CLI::App& app_;
  Request& request_;
};

void add_plan(CLI::App& app, Request& request) {
  Command plan(app, request, "plan",
               "Route and verify a fabric as the plugin would, and try faults",
               {"lanewise plan cluster.ibnd --config /etc/opensm/opensm.conf",
                "lanewise plan torus:8x8x8 --engine torus --fail sw3 --fail 'sw9[5]'",
                "lanewise plan --live --fail-each"});
  plan.fabric().engine().json();
  plan->add_option("--fail", request.faults,
                   "What if this switch, or the cable on this port, fails; may be repeated")
      ->type_name("SWITCH|PORT")
      ->allow_extra_args(false);
  plan->add_flag("--fail-each", request.fail_each, "Try every single fault, and rank them");
  plan.top("faults").config().exports();
  plan.file("--export-snapshot", request.exports.snapshot, "For verify, explain, diff and report")
      ->group("Exports");
}

void add_explain(CLI::App& app, Request& request) {
  Command explain(
      app, request, "explain", "Show why a path gets its SL, or is refused",
      {"lanewise explain node01 storage3 /var/cache/opensm/lanewise.snapshot.json",
       "lanewise explain 17 'node09 mlx5_1/P1' --live --config opensm.conf --service-id 0x1234"});
  explain->add_option("SRC", request.first, "A description or its first word, a GUID or a LID")
      ->required()
      ->type_name("");
  explain->add_option("DST", request.second, "The same")->required()->type_name("");
  explain.fabric("FABRIC,--fabric");
  explain.number("--service-id", request.query.service_id, UINT64_MAX, "The query's service ID");
  explain.number("--pkey", request.query.pkey, UINT16_MAX, "Its partition key");
  explain.number("--qos-class", request.query.qos_class, 0xFFF, "Its QoS class");
  explain.number("--sl", request.query.sl, kSlCount - 1, "The SL that it asks for");
  explain.top("rules that do not match").engine().json().config();
}

void add_commands(CLI::App& app, Request& request) {
  add_plan(app, request);
  Command(app, request, "verify", "Judge any engine's tables: dead ends, dropped SLs, credit loops",
          {"lanewise verify --live", "lanewise verify /var/log        # after opensm -D 0x43",
           "lanewise verify <(ibnetdiscover) <(dump_fts) --fixed-sl 0"})
      .fabric()
      .fixed_sl()
      .json()
      .config();
  add_explain(app, request);

  Command lint(app, request, "lint", "Check a QoS policy",
               {"lanewise lint qos-policy.conf",
                "lanewise lint qos-policy.conf --fabric cluster.ibnd --config opensm.conf"});
  lint->add_option("POLICY", request.source.policy, "The policy file, if not that of --config")
      ->type_name("");
  lint.fabric("--fabric").engine().json().config(false);

  Command diff(app, request, "diff", "List the cables, names, routes and SLs that changed",
               {"lanewise diff monday.json tuesday.json", "lanewise diff before.json --live"});
  diff->add_option("A", request.first, "A snapshot, a dump directory or a topology")
      ->required()
      ->type_name("");
  diff->add_option("B", request.second, "Another, unless --live is given")->type_name("");
  diff.top("changes of each kind").json().live().config();

  Command report(app, request, "report",
                 "Write one HTML page with a picture of the fabric and its load",
                 {"lanewise report --live -o fabric.html",
                  "lanewise report torus:8x8x8,cut=3 --engine torus -o plan.html"});
  report.file("-o,--output", request.output, "The page")->required();
  report.fabric().engine().fixed_sl().json().config();

  Command snapshot(app, request, "snapshot",
                   "Save the live fabric, or other input, with its tables and SLs",
                   {"lanewise snapshot -o before.json --config /etc/opensm/opensm.conf",
                    "lanewise snapshot before.json --export-ibacm ibacm_route.data"});
  snapshot.file("-o,--output", request.output, "The snapshot, if not standard output");
  snapshot.fabric().config().exports();

  Command gen(
      app, request, "gen", "Print a fabric as an ibsim file",
      {"lanewise gen torus:6x6,hosts=2,cut=3 > fabric.net", "lanewise gen --live -o twin.net"});
  gen.file("-o,--output", request.output, "The file, if not standard output");
  gen.fabric();

  Command doctor(app, request, "doctor", "Check that OpenSM is set up to run the plugin",
                 {"sudo lanewise doctor", "lanewise doctor opensm.conf --opensm /opt/sbin/opensm"});
  doctor.file("CONFIG", request.source.config,
              "opensm.conf, if not that of the running opensm or the usual one");
  doctor.file("--opensm", request.opensm, "The program, if it is not on the path");
  doctor.json();
}

ExitCode run(int argc, char** argv) {
  CLI::App app("Plans, verifies, explains and draws the routing of InfiniBand fabrics.",
               "lanewise");
  app.set_version_flag("--version", LANEWISE_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);
  Request request;
  add_commands(app, request);
  ExitCode host_outcome = ExitCode::fine;
  host::add_command(app, host_outcome);
  app.footer(
      "Examples:\n  lanewise verify --live\n  lanewise plan cluster.ibnd --vls 4\n"
      "  lanewise report torus:6x6,cut=3 -o fabric.html\n\n"
      "The exit status is 0 if all is well, 1 for a finding or a refusal, and 2 for bad usage or "
      "input.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    // CLI11 would only say that a subcommand is required.
    if (error.get_exit_code() != 0 && app.get_subcommands().empty()) {
      if (argc > 1)
        fmt::print(stderr, "lanewise: no subcommand is called {}\n", in_quotes(argv[1]));
      fmt::print(stderr, "{}", app.help());
      return ExitCode::bad_input;
    }
    return app.exit(error) == 0 ? ExitCode::fine : ExitCode::bad_input;
  }
  if (app.got_subcommand("host")) return host_outcome;

  const std::map<std::string, ExitCode (*)(const Request&)> commands{
      {"plan", run_plan},         {"verify", run_verify}, {"explain", run_explain},
      {"lint", run_lint},         {"diff", run_diff},     {"report", run_report},
      {"snapshot", run_snapshot}, {"gen", run_gen},       {"doctor", run_doctor}};
  const auto outcome =
      catching([&] { return commands.at(app.get_subcommands().front()->get_name())(request); });
  return outcome ? *outcome : report(outcome.error(), ExitCode::bad_input);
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
