#include "analysis/privacy.hpp"

#include "catch.hpp"
#include "text/redaction.hpp"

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

TEST_CASE("a log loses the source that it quotes, and keeps its messages") {
  using text::without_quoted_source;
  CHECK(without_quoted_source("a.cl:1:2: error: no ';'\nx = key\n       ^\n       ;\n1 error") ==
        "a.cl:1:2: error: no ';'\n1 error");
  CHECK(without_quoted_source("a.cl:1:2: note: here\n    1 | key(\n    2 | key)\n      | ~~~") ==
        "a.cl:1:2: note: here");
  CHECK(without_quoted_source("Invalid read\n\t%1 = load key\n\tAt line 3 of a.cl:\n\t  key") ==
        "Invalid read\n\tAt line 3 of a.cl:");
  CHECK(without_quoted_source("error: a\nkey\n    [...] ey\nerror: b") ==
        "error: a\n[...]\nerror: b");
}

TEST_CASE("a message loses its folders, and keeps its arithmetic") {
  using text::without_folders;
  CHECK(without_folders("/srv/my client/a.h:3:1: error: b") == "a.h:3:1: error: b");
  CHECK(without_folders("from '../x/a.h' and ~/y/b.h") == "from 'a.h' and b.h");
  CHECK(without_folders("'client/x/a.h' file not found") == "'a.h' file not found");
  CHECK(without_folders("C:\\client\\a.cl(3): error") == "a.cl(3): error");
  CHECK(without_folders("1/2 is x / 2, in '/*' at https://a/b") ==
        "1/2 is x / 2, in '/*' at https://a/b");
}

TEST_CASE("build options lose their values and folders") {
  CHECK(text::without_option_values("-DA=1 -D B=\"x y\" -DC -I a/b -I\"c d\" -w 2-D array") ==
        "-DA=... -D B=... -DC -I ... -I... -w 2-D array");
  CHECK(text::without_traces_of("-DA=key -DN=3 -D B=0xC0FFEE42 -I client/inc",
                                "client/inc/a.h:3: no 'key' in 0xC0FFEE42") ==
        "./a.h:3: no <A> in <B>");
  CHECK(text::without_traces_of("-I \"my client\"", "warning: ignoring 1 '-Imy client'") ==
        "warning: ignoring 1 '-I...'");
  CHECK(text::without_traces_of("-I my client/inc -w", "bad option client/inc") ==
        "bad option ...");
}

TEST_CASE("a compiler's messages lose what it has made of a macro's value") {
  using text::without_traces_of;
  CHECK(without_traces_of("-DPI=3.14159265f", "2d.cl:1:5: warning: from 3.1415927E+0 to -3") ==
        "2d.cl:1:5: warning: from <number> to <number>");
  CHECK(without_traces_of("-DE=left+right", "error: 2d.cl:1:5: 'left', 'right_2' or 'int4[8]'") ==
        "error: 2d.cl:1:5: '<E>', '<E>' or 'int4[8]'");
  for (const auto* words : {"expected 88, got 60", "error: not in OpenCL C version 1.2"})
    CHECK(without_traces_of("-DN=88", words) == words);
}

TEST_CASE("a compiler's messages keep the numbers that no macro's value has led to") {
  const auto saved = [](const char* options, const char* words) {
    return text::without_traces_of(options, words, "int a[N], b[8], c[4]; b[0xA] = M;");
  };
  for (const auto* words : {"error: at line 4 (column 12) of a.cl", "error: in a.cl:4 and a.h:77",
                            "error: too few arguments to function call, expected 4, have 3",
                            "note: requires 4 arguments, but 3 were provided",
                            "error: 'float4' (vector of 4 'float' values)",
                            "warning: index 10 is past the end of 'int[8]'"})
    CHECK(saved("-D N=4", words) == words);
  CHECK(saved("-D N=4", "warning: 10 is past 'int[4]', -4.0, 400 and 'v' (vector of 4") ==
        "warning: 10 is past 'int[<number>]', <number>, <number> and 'v' (vector of <number>");
  CHECK(saved("-DN=0x8", "warning: 8") == "warning: <number>");
  CHECK(saved("-DN='a'", "warning: 97") == "warning: <number>");
  CHECK(saved("-DUNUSED=4", "warning: from 400 to 4") == "warning: from 400 to 4");
  CHECK(saved("-DINNER=4 -DM=INNER", "warning: 400") == "warning: <number>");
}

TEST_CASE("a terminal gets each message whole, with its position or without") {
  const auto* log = "a.cl:1:2: warning: <number> is odd\na.cl:3:4: error: <number> is too large";
  const auto* whole = "/x/a.cl:1:2: warning: 5 is odd\nN\n^\n/x/a.cl:3:4: error: 6 is too large";
  CHECK(text::with_whole_messages(log, log, whole) ==
        "a.cl:1:2: warning: 5 is odd\na.cl:3:4: error: 6 is too large");
  CHECK(text::with_whole_messages("it failed: error: <number> is too large. Fix it", log, whole) ==
        "it failed: error: 6 is too large. Fix it");
}

}  // namespace clprobe::privacy_test
