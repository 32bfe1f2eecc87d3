// What goes wrong around caches: an application's damaged file, and a driver's stale entry.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"

namespace clprobe::probes::binaries {
namespace {

void expect_binary_refused(Fixture& test, const Host<unsigned char>& bytes, std::size_t size,
                           const std::string& what) {
  const auto& context = test.context();
  const auto created =
      test.try_create(cl::CreateProgramWithBinary, context, 1, test.device(), test.sizes({size}),
                      test.list<const unsigned char*>({bytes}), nullptr);
  expect_program_refused(test, created, what);
}

void foreign_bytes(Fixture& test) {
  constexpr std::size_t size = 4096;
  expect_binary_refused(test, test.host(scattered<unsigned char>(size), "noise"), size,
                        "noise in place of a binary");
}

// The rest is still there, so that a driver that reads past the length does the same on every run.
// The source is new, so that no entry that others use can be spoiled in the driver's cache.
void first_half(Fixture& test) {
  const auto binary = test.binary(test.build(test.source(), "", Caching::defeated));
  expect_binary_refused(test, binary, binary.size() / 2, "the first half of a binary");
}

void header_changes(Fixture& test) {
  for (const cl_int first : {1, 2}) {
    test.scratch_file("changing/first.h", text::format("#define FIRST {}\n", first));
    test.scratch_file("changing/folder/second.h", "#define SECOND 0\n");
    test.expect_all(reported_by(test, expect_builds(test, "-I $SCRATCH/changing")), first * 10,
                    first == 1 ? "the result" : "the result after a header has changed");
  }
}

}  // namespace

void add_damage(Catalog& catalog) {
  constexpr const char* checksum =
      "Store a checksum with each cached binary, and test it before loading.";
  catalog.add({.id = "binary.damaged.noise",
               .summary = "bytes that are no binary are refused",
               .spec = spec::api("clCreateProgramWithBinary"),
               .advice = checksum,
               .after = {round_trip_control}},
              foreign_bytes);
  catalog.add({.id = "binary.damaged.truncated",
               .summary = "a binary that was cut short is refused",
               .spec = spec::api("clCreateProgramWithBinary"),
               .advice = checksum,
               .severity = Severity::hazard,
               .after = {"binary.damaged.noise"},
               .kernel = {kernels::binary::basics},
               .isolation = Isolation::damaging},
              first_half);
}

void add_caches(Catalog& catalog) {
  catalog.add(
      {.id = "binary.stale-header",
       .summary = "a build sees a header that has changed since the last one",
       .spec = spec::api("preprocessor-options"),
       .advice = "Put a hash of the headers into the source, or switch off the driver's cache.",
       .severity = Severity::hazard,
       .after = {"build.include.folder"},
       .kernel = {kernels::binary::includer}},
      header_changes);
}

}  // namespace clprobe::probes::binaries
