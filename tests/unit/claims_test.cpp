#include "opencl/claims.hpp"

#include "catch.hpp"

using namespace clprobe;

TEST_CASE("a version may have numbers of several digits") {
  CHECK(version_text(parse_version("OpenCL 3.0 PoCL 7.1")) == "3.0");
  CHECK(version_text(parse_version("OpenCL 10.2")) == "10.2");
  CHECK(version_text(parse_version("SPIR-V_1.10")) == "1.10");
  CHECK(parse_version("1.10") > parse_version("1.9"));
  CHECK(parse_version("1.10") < parse_version("2.0"));
  CHECK(parse_version("OpenCL 3.") == Version());
}
