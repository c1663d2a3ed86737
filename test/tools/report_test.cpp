// The report, as Chromium shows it.
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "test/support/command.hpp"

namespace lanewise::test {
namespace {

struct Report : Command {
  // `expected` are lines of what report_probe.js finds.
  void check(std::vector<std::string> arguments, std::vector<std::string> expected) const {
    arguments.insert(arguments.begin(), {"report", "-o", "page.html"});
    INFO(run(arguments));
    folder.write("probed.html", read_file(folder.path() / "page.html") + "<script>" +
                                    read_file(LANEWISE_SOURCE_DIR "/test/tools/report_probe.js") +
                                    "</script>");
    std::vector<std::string> browser{"timeout",
                                     "120",
                                     "chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--log-level=3",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--user-data-dir=profile",
                                     "--window-size=1300,900",
                                     "--dump-dom",
                                     "file://" + (folder.path() / "probed.html").string()};
    if (geteuid() == 0) browser.emplace_back("--no-sandbox");
    const std::string facts = output_of(browser, folder.path());
    expected.insert(expected.end(), {"overlapping 0", "outside 0", "too_wide false", "histograms 2",
                                     "foreign_elements 0"});
    for (const std::string& fact : expected) CHECK_THAT(facts, Catch::Contains('\n' + fact + '\n'));
  }
};

}  // namespace

TEST_CASE_METHOD(Report, "the report draws a tree by rank, coloured by load") {
  check({"fattree:4,hosts=4,cut=1"},
        {"layout tree", "switches 20", "rows 3", "labels 20", "coloured true", "found 11",
         "cables_of_first 2", "verdict verdict%20safe"});
}

TEST_CASE_METHOD(Report, "the report draws a torus of 1,000 switches as a readable grid") {
  check({"torus:10x10x10,hosts=1", "--engine", "torus"},
        {"layout grid", "switches 1000", "rows 30", "columns 40", "labels 0",
         "labels_when_near 1000", "found 111", "cables_of_first 6"});
}

TEST_CASE_METHOD(Report, "the report draws a loop, and shows descriptions as text") {
  folder.write("<b>", boost::replace_all_copy(data_file("ring/ibnetdiscover"), "\"sw0\"",
                                              "\"</title></svg><img src=x>'\"&lt;\x1b<script>\""));
  check({"<b>", LANEWISE_TEST_DATA "/ring/dump_fts"},
        {"layout circle", "loop_steps 5", "hops 0,40,40", "verdict verdict%20unsafe",
         "first_name %3C/title%3E%3C/svg%3E%3Cimg%20src=x%3E'%5C%22&amp;lt;%5Cx1b%3Cscript%3E"});
}

}  // namespace lanewise::test
