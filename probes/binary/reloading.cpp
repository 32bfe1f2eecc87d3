// What a program must still do after a trip through its binary.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"

namespace clprobe::probes::binaries {
namespace {

constexpr const char* no_caching = "Do not cache binaries: build from source every time.";

void expect_scaled(Fixture& test, const Program& program) {
  const auto out = test.output<cl_uint>(4);
  test.run(test.kernel(program, "scale"), {.global = 4, .local = 1},
           {test.buffer(ramp<cl_uint>(4, 100)), out, cl_uint{3}});
  test.expect_equal(test.read(out), ramp<cl_uint>(4, 307, 3), "from the binary, in[i] * 3 + 7");
}

Host<unsigned char> declared_binary(Fixture& test) { return test.binary(test.program()); }

void in_another_context(Fixture& test) {
  const auto& other = test.other_context();
  const auto original =
      test.create(cl::CreateProgramWithSource, other, 1,
                  test.list<const char*>({test.string(test.source(), "source")}), nullptr);
  test.build(original);
  const auto binary = test.binary(original);
  test.release(original);
  expect_scaled(test, test.load(binary));
}

void bytes_are_copied(Fixture& test) {
  const auto original = test.program();
  const auto binary = test.binary(original);
  const auto status = test.single<cl_int>("binary_status");
  const auto& context = test.context();
  const auto program =
      test.create(cl::CreateProgramWithBinary, context, 1, test.device(),
                  binary_size(test, original), test.list<const unsigned char*>({binary}), status);
  test.expect_all(status, CL_SUCCESS, "the binary_status of a good binary");
  test.store(binary, std::vector<unsigned char>(std::min<std::size_t>(binary.size(), 32), 0));
  expect_builds(test, program, "", "a binary whose memory was reused before the build");
  expect_scaled(test, program);
}

void is_described(Fixture& test) {
  const auto program = test.load(declared_binary(test));
  expect_binary_type(test, program, NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE), "a reloaded program");
  test.expect_text(test.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES)),
                   {"scale"}, "CL_PROGRAM_KERNEL_NAMES of a reloaded program");
}

void add_round_trips(Catalog& catalog) {
  const auto add = [&](ProbeInfo info, decltype(Probe::body) body,
                       decltype(Probe::sequel) sequel = nullptr) {
    info.spec = spec::api("clCreateProgramWithBinary");
    info.kernel = {kernels::binary::basics, "scale"};
    if (info.advice.empty()) info.advice = no_caching;
    if (info.id != round_trip_control) info.after = {round_trip_control};
    catalog.add(std::move(info), std::move(body), std::move(sequel));
  };
  add({.id = round_trip_control,
       .summary = "a program's binary reloads in the same process, and computes the same"},
      [](Fixture& test) { expect_scaled(test, test.load(declared_binary(test))); });
  add(
      {.id = "binary.new-process", .summary = "a program's binary works in another process"},
      [](Fixture& test) { test.hand_over(declared_binary(test)); },
      [](Fixture& test, const std::string& bytes) {
        expect_scaled(test, test.load(test.host(
                                std::vector<unsigned char>(bytes.begin(), bytes.end()), "binary")));
      });
  add({.id = "binary.other-context",
       .summary = "a binary outlives its program, and works in another context"},
      in_another_context);
  add({.id = "binary.second-generation",
       .summary = "the binary of a reloaded program reloads in its turn",
       .advice = "Save only the binary of a program that was built from source."},
      [](Fixture& test) {
        expect_scaled(test, test.load(test.binary(test.load(declared_binary(test)))));
      });
  add({.id = "binary.copied",
       .summary = "loading a binary reports its status, and frees its memory for reuse",
       .advice = "Keep the binary until the build is over, and go by the error code."},
      bytes_are_copied);
  add({.id = "binary.described",
       .summary = "a reloaded program knows its type and its kernels",
       .advice = "Store what you need to know beside the binary.",
       .needs = {needs::opencl(1, 2)}},
      is_described);
}

// Something that a binary has to preserve, and how to observe it.
struct Trait {
  const char* kernel;
  const char* what;
  std::vector<cl_int> expected;
  void (*launch)(Fixture&, const Kernel&, const Buffer<cl_int>& out);
};

std::vector<Trait> traits() {
  return {
      {"tables",
       "constant tables and -D values",
       {7, 8, 11, 16, 23, 32, 43, 56},
       [](Fixture& test, const Kernel& kernel, const Buffer<cl_int>& out) {
         test.run(kernel, {.global = 8}, {out});
       }},
      {"mirror",
       "local memory and barriers",
       {303, 202, 101, 0, 307, 206, 105, 4},
       [](Fixture& test, const Kernel& kernel, const Buffer<cl_int>& out) {
         test.run(kernel, {.global = 8, .local = 4}, {out, Local{4 * sizeof(cl_int)}});
       }},
      {"grid", "launches in three dimensions",
       tabulate<cl_int>(
           24, [](std::size_t i) { return 100 * (i % 2 + i / 2 % 6 / 3 + i / 12) + i / 2 % 3; }),
       [](Fixture& test, const Kernel& kernel, const Buffer<cl_int>& out) {
         test.run(kernel, {.global = {2, 6, 2}, .local = {1, 3, 1}}, {out});
       }},
      {"arguments",
       "arguments of each kind",
       {-3, 30, 8, 600},
       [](Fixture& test, const Kernel& kernel, const Buffer<cl_int>& out) {
         test.run(kernel, {.global = 1, .local = 1},
                  {cl_char{-3}, test.host<cl_int>({10, 40}), test.host<cl_float>({5, 6, 7, 8}),
                   test.buffer<cl_int>({500, 600}), out});
       }},
  };
}

void trait_survives(Fixture& test, const Trait& trait) {
  const auto results_of = [&](const Kernel& kernel) {
    const auto out = test.output<cl_int>(trait.expected.size());
    trait.launch(test, kernel, out);
    return test.read(out);
  };
  const auto results = results_of(test.kernel(test.load(declared_binary(test)), trait.kernel));
  if (results.values() != trait.expected) {
    bool is_wrong_anyway = false;
    test.in_case("from source",
                 [&] { is_wrong_anyway = results_of(test.kernel()).values() == results.values(); });
    if (is_wrong_anyway) Fixture::skip("the kernel is just as wrong when it is built from source");
  }
  test.expect_equal(results, trait.expected, text::format("{}, from the binary", trait.what));
}

void required_size_survives(Fixture& test) {
  const auto kernel = test.kernel(test.load(declared_binary(test)), "fixed");
  const auto size = test.poisoned<std::size_t>(3);
  test.call(cl::GetKernelWorkGroupInfo, kernel, test.device(),
            NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), size.size_in_bytes(), size, nullptr);
  test.expect_all(size, 1, "from the binary, CL_KERNEL_COMPILE_WORK_GROUP_SIZE");
}

}  // namespace

void add_reloading(Catalog& catalog) {
  add_round_trips(catalog);
  const auto add = [&](const std::string& kernel, const std::string& what,
                       decltype(Probe::body) body) {
    catalog.add({.id = "binary.keeps." + kernel,
                 .summary = what + " survive reloading the binary",
                 .spec = spec::api("clCreateProgramWithBinary"),
                 .advice = no_caching,
                 .after = {round_trip_control, "build.define.value"},
                 .kernel = {kernels::binary::features, kernel, {}, "-D BIAS=7"}},
                std::move(body));
  };
  for (const auto& trait : traits()) {
    add(trait.kernel, trait.what, [trait](Fixture& test) { trait_survives(test, trait); });
  }
  add("fixed", "required group sizes", required_size_survives);
}

}  // namespace clprobe::probes::binaries
