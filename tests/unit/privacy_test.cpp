#include "analysis/privacy.hpp"

#include "catch.hpp"

namespace clprobe::privacy_test {
namespace {

std::string masked_log(const std::string& log, const Identity& identity) {
  Report report{.setup = {{.log = log}}};
  mask_identity(report, identity);
  return report.setup.front().log;
}

}  // namespace

TEST_CASE("logs lose the home folder, the user's name and the host's name") {
  const Identity identity{"/srv/people/u4711/", "u4711", "u4711-box.lab.example"};
  CHECK(masked_log("/srv/people/u4711/.cache/a.cl:1: error", identity) == "~/.cache/a.cl:1: error");
  CHECK(masked_log("cc -I/srv/people/u4711/include", identity) == "cc -I~/include");
  CHECK(masked_log("u4711@u4711-box.lab.example", identity) == "<user>@<host>");
  CHECK(masked_log("[u4711-box:123] abort", identity) == "[<host>:123] abort");
  CHECK(masked_log("/tmp/cache-u4711/x", identity) == "/tmp/cache-<user>/x");
  CHECK(masked_log("/home/other/lib.so", identity) == "/home/<user>/lib.so");
  CHECK(masked_log("u47110 items", identity) == "u47110 items");
}

TEST_CASE("a Windows home folder is masked with either slash") {
  const Identity identity{"C:\\Users\\u4711", "u4711", "BOX7"};
  CHECK(masked_log("C:\\Users\\u4711\\a.cl C:/Users/u4711/b.cl", identity) == "~\\a.cl ~/b.cl");
}

TEST_CASE("a name that is a common word spoils neither sentences nor properties") {
  Report report{.devices = {{.platform = "pocl",
                             .info = {{{"CL_DEVICE_VENDOR", "the pocl project"}}},
                             .results = {{.summary = "the build failed in /var/build/x"}}}}};
  mask_identity(report, {"/", "build", "pocl"});
  const auto& device = report.devices.front();
  CHECK(device.platform == "pocl");
  CHECK(to_text(device.info.begin()->second) == "the pocl project");
  CHECK(device.results.front().summary == "the build failed in /var/<user>/x");
}

}  // namespace clprobe::privacy_test
