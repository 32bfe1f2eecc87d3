#include "catch.hpp"
#include "text/diagnostics.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

using namespace clprobe;

TEST_CASE("invalid UTF-8 is replaced, and valid text is kept") {
  const std::string mark = "\xEF\xBF\xBD";
  CHECK(text::valid_utf8("é€\xF0\x9F\x99\x82") == "é€\xF0\x9F\x99\x82");
  CHECK(text::valid_utf8("a\xFFz") == "a" + mark + "z");
  CHECK(text::valid_utf8("\xC0\xAF") == mark);      // too long a form
  CHECK(text::valid_utf8("\xED\xA0\x80") == mark);  // a surrogate
  CHECK(text::valid_utf8("\xE2\x82") == mark);      // cut short
}

TEST_CASE("printable text cannot steer a terminal") {
  CHECK(text::printable("\x1b[2J\r\n\x7f") == "\\x1b[2J\\r\\n\\x7f");
  CHECK(text::printable("\xC2\x9B") == "\\x9b");
  CHECK(text::printable(std::string{'\xE2', '\x80', '\xAE'}) == "\\u202e");
}

TEST_CASE("shortening keeps both ends and whole characters") {
  std::string accents;
  for (int i = 0; i < 50; ++i) accents += "é";
  for (std::size_t limit = 9; limit < 20; ++limit) {
    const auto shortened = text::shortened("<" + accents + ">", limit);
    CHECK(text::valid_utf8(shortened) == shortened);
    CHECK((shortened.starts_with('<') && shortened.ends_with('>')));
    CHECK(shortened.size() <= limit + std::string_view(" [...] ").size());
  }
}

TEST_CASE("wrapping leaves a long word whole") {
  CHECK(text::wrapped("see a-very-long-link now", 8) ==
        text::Strings{"see", "a-very-long-link", "now"});
}

TEST_CASE("words, globs and misspellings") {
  CHECK(text::contains_word("x = barrier(0)", "barrier"));
  CHECK_FALSE(text::contains_word("sub_group_barrier barriers", "barrier"));
  CHECK(text::glob_matches("a*.?b*", "area.abc"));
  CHECK_FALSE(text::glob_matches("a*.?b", "area.abc"));
  CHECK(text::closest("atomcs", {"args", "atomics"}) == "atomics");
  CHECK(text::closest("zebra", {"args", "atomics"}).empty());
}

TEST_CASE("two sightings of one compiler error have one signature") {
  const auto signature_of = [](const char* log) { return text::signature(text::first_error(log)); };
  const auto first = signature_of("warning: x\nerror: /tmp/a1.cl:3:7: unknown type name 'half'");
  CHECK(first == "error: unknown type name 'half'");
  CHECK(first == signature_of("error: /tmp/b2.cl:90:1: unknown type name 'half'"));
  CHECK(first != signature_of("error: /tmp/a1.cl:3:7: unknown type name 'double'"));
}

TEST_CASE("the line that names a missing function is the error, whatever comes before it") {
  CHECK(text::first_error("Warning: x\nptxas fatal : Unresolved extern function 'f'") ==
        "ptxas fatal : Unresolved extern function 'f'");
  CHECK(text::first_error("parsing FAILED:\n  Can't find clc function f") ==
        "Can't find clc function f");
}

TEST_CASE("panics at two places have two signatures") {
  CHECK(text::signature("thread 'a' panicked at 'None', src/x.rs:1:2") !=
        text::signature("thread 'a' panicked at 'None', src/x.rs:9:2"));
  CHECK(text::signature("thread 'a' panicked at 'None', src/x.rs:1:2") ==
        text::signature("thread 'b' panicked at 'None', src/x.rs:1:2"));
}

TEST_CASE("last words are an assertion, not chatter") {
  CHECK(text::last_words("compiling\nf.cpp:1: Assertion `x' failed.\nbye") ==
        "f.cpp:1: Assertion `x' failed.");
  CHECK(text::last_words("compiling\nbye").empty());
}

TEST_CASE("only a number is dropped after the word line") {
  CHECK(text::signature("ptx input, line 29; error") == "ptx input, line error");
  CHECK(text::signature("bad command line argument") == "bad command line argument");
}

TEST_CASE("the overloads of a function have one name") {
  CHECK(text::without_overloads("no '_Z3fmaDv4_fS_S_' or _Z4fmaxdd") == "no 'fma' or fmax");
  for (const auto* other : {"_ZN4llvm5ValueE", "_Z99cut", "SIZE_Z1ab", "_Z"}) {
    CHECK(text::without_overloads(other) == other);
  }
}

TEST_CASE("a diagnostic is read whole, however its compiler lays it out") {
  const auto log = GENERATE(
      ":7:26: warning: unknown action\n#pragma OPENCL EXTENSION cl_x : enable\n     ^\n",
      "a.cl:7:26: warning: unknown action\r\n    7 | #pragma cl_x\r\n      |    ^~~~\r\n",
      "\x1b[1ma.cl:7:26: \x1b[0;35mwarning: \x1b[0munknown action\nf(cl_x);\n\x1b[32m^\n\x1b[0m",
      "\"a.cl\", line 7: warning: unknown\n          action\n  f(cl_x);\n  ^\n\n",
      "a.cl(7): warning: unknown action\na.cl(9): note: cl_x is here\n");
  const auto found =
      text::diagnostics_in(std::string("Started\n") + log + "1 warning generated.\n");
  REQUIRE(found.size() == 3);
  CHECK(found[1].words.ends_with("warning: unknown action"));
  CHECK(text::contains(found[1].context, "cl_x"));
  CHECK(found[1].line == 7);
}

TEST_CASE("quoted source is no diagnostic") {
  CHECK(text::first_error(
            "a.cl:1:1: warning: unused\nprintf(\"error: %d\");\n^\na.cl:2:1: error: x\n") ==
        "a.cl:2:1: error: x");
  CHECK(text::diagnostics_in("Options:\n  -cl-mad-enable\nwarning: a preview\nOptions: -w\n")
            .size() == 4);
}
