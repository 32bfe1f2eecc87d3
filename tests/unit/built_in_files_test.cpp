#include "catch.hpp"
#include "launch/built_in.hpp"
#include "text/format.hpp"

namespace clprobe::built_in_files {
namespace {

constexpr auto usual_keys =
    "summary: it works\nspec: OpenCL_C#barriers\nadvice: Use #pragma unroll.\n";

std::string probe_text(const std::string& kernel, const std::string& keys = usual_keys,
                       const std::string& code = "") {
  return text::format("/*!\n[config]\n{}[test]\nkernel_name: {}\n!*/\n{}kernel void {}() {{}}\n",
                      keys, kernel, code, kernel);
}

Catalog catalog_of(const std::vector<text::EmbeddedFile>& files) {
  Catalog catalog;
  launch::add_built_in_files(catalog, files);
  return catalog;
}

}  // namespace

TEST_CASE("a test file is a probe, which its path names and its keys describe") {
  const auto content =
      probe_text("k", usual_keys + std::string("severity: hazard\nafter: a.b c.d\n"));
  const auto probe = catalog_of({{"kernels/barrier/loop.two-ways.cl", content}}).probes().at(0);
  CHECK(probe.id == "barrier.loop.two-ways");
  CHECK(probe.summary == "it works");
  CHECK(probe.spec.ends_with("/OpenCL_C.html#barriers"));
  CHECK(probe.advice == "Use #pragma unroll.");
  CHECK(probe.severity == Severity::hazard);
  CHECK(probe.after == text::Strings{"smoke.read-back", "a.b", "c.d"});
  CHECK(probe.kernel.text() == "kernel void k() {}\n");
}

TEST_CASE("test files share a program, unless one could change the other") {
  const auto share = [](const std::string& other) {
    const auto catalog =
        catalog_of({{"kernels/a/b.cl", probe_text("first")}, {"kernels/a/c.cl", other}});
    return catalog.find("a.b")->kernel.program_key() == catalog.find("a.c")->kernel.program_key();
  };
  CHECK(share(probe_text("second")));
  CHECK_FALSE(share(probe_text("first")));
  CHECK_FALSE(share(probe_text("second", usual_keys, "#define int long\n")));
  CHECK_FALSE(share(probe_text("second", usual_keys + std::string("build_options: -w\n"))));
}

TEST_CASE("a built-in file that is no whole probe is refused by name") {
  const auto problem = [](const std::string& keys) {
    return thrown_by([&] { catalog_of({{"kernels/a/b.cl", probe_text("k", keys)}}); });
  };
  CHECK(problem("") == "kernels/a/b.cl: a probe needs a summary, a spec and advice");
  CHECK(problem("severity: bad\n").starts_with("kernels/a/b.cl:3: unknown severity"));
  CHECK(text::contains(problem(usual_keys + std::string("device_regex: gfx\n")), "driver's name"));
}

}  // namespace clprobe::built_in_files
