// What a program must still do after a trip through its binary.
#include "binary/parts.hpp"
#include "kernels/binary.hpp"

namespace clprobe::probes::binaries {
namespace {

constexpr const char* no_caching = "Do not cache binaries: build from source every time.";

void expect_scaled(Rig& rig, const Program& program) {
  const auto out = rig.output<cl_uint>(4);
  rig.run(rig.kernel(program, "scale"), {.global = 4, .local = 1},
          {rig.buffer(ramp<cl_uint>(4, 100)), out, cl_uint{3}});
  rig.expect_equal(rig.read(out), ramp<cl_uint>(4, 307, 3), "from the binary, in[i] * 3 + 7");
}

Host<unsigned char> declared_binary(Rig& rig) { return rig.binary(rig.program()); }

void in_another_context(Rig& rig) {
  const auto& other = rig.other_context();
  const auto original =
      rig.create(cl::CreateProgramWithSource, other, 1,
                 rig.list<const char*>({rig.string(rig.source(), "source")}), nullptr);
  rig.build(original);
  const auto binary = rig.binary(original);
  rig.release(original);
  expect_scaled(rig, rig.load(binary));
}

void bytes_are_copied(Rig& rig) {
  const auto original = rig.program();
  const auto binary = rig.binary(original);
  const auto status = rig.single<cl_int>("binary_status");
  const auto& context = rig.context();
  const auto program =
      rig.create(cl::CreateProgramWithBinary, context, 1, rig.device(), binary_size(rig, original),
                 rig.list<const unsigned char*>({binary}), status);
  rig.expect_all(status, CL_SUCCESS, "the binary_status of a good binary");
  rig.store(binary, std::vector<unsigned char>(std::min<std::size_t>(binary.size(), 32), 0));
  expect_builds(rig, program, "", "a binary whose memory was reused before the build");
  expect_scaled(rig, program);
}

void is_described(Rig& rig) {
  const auto program = rig.load(declared_binary(rig));
  expect_binary_type(rig, program, NAMED(CL_PROGRAM_BINARY_TYPE_EXECUTABLE), "a reloaded program");
  rig.expect_text(rig.query_text(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_KERNEL_NAMES)),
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
      [](Rig& rig) { expect_scaled(rig, rig.load(declared_binary(rig))); });
  add(
      {.id = "binary.new-process", .summary = "a program's binary works in another process"},
      [](Rig& rig) { rig.hand_over(declared_binary(rig)); },
      [](Rig& rig, const std::string& bytes) {
        expect_scaled(rig, rig.load(rig.host(std::vector<unsigned char>(bytes.begin(), bytes.end()),
                                             "binary")));
      });
  add({.id = "binary.other-context",
       .summary = "a binary outlives its program, and works in another context"},
      in_another_context);
  add({.id = "binary.second-generation",
       .summary = "the binary of a reloaded program reloads in its turn",
       .advice = "Save only the binary of a program that was built from source."},
      [](Rig& rig) { expect_scaled(rig, rig.load(rig.binary(rig.load(declared_binary(rig))))); });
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
  void (*launch)(Rig&, const Kernel&, const Buffer<cl_int>& out);
};

std::vector<Trait> traits() {
  return {
      {"tables",
       "constant tables and -D values",
       {7, 8, 11, 16, 23, 32, 43, 56},
       [](Rig& rig, const Kernel& kernel, const Buffer<cl_int>& out) {
         rig.run(kernel, {.global = 8}, {out});
       }},
      {"mirror",
       "local memory and barriers",
       {303, 202, 101, 0, 307, 206, 105, 4},
       [](Rig& rig, const Kernel& kernel, const Buffer<cl_int>& out) {
         rig.run(kernel, {.global = 8, .local = 4}, {out, Local{4 * sizeof(cl_int)}});
       }},
      {"grid", "launches in three dimensions",
       tabulate<cl_int>(
           24, [](std::size_t i) { return 100 * (i % 2 + i / 2 % 6 / 3 + i / 12) + i / 2 % 3; }),
       [](Rig& rig, const Kernel& kernel, const Buffer<cl_int>& out) {
         rig.run(kernel, {.global = {2, 6, 2}, .local = {1, 3, 1}}, {out});
       }},
      {"arguments",
       "arguments of each kind",
       {-3, 30, 8, 600},
       [](Rig& rig, const Kernel& kernel, const Buffer<cl_int>& out) {
         rig.run(kernel, {.global = 1, .local = 1},
                 {cl_char{-3}, rig.host<cl_int>({10, 40}), rig.host<cl_float>({5, 6, 7, 8}),
                  rig.buffer<cl_int>({500, 600}), out});
       }},
  };
}

void trait_survives(Rig& rig, const Trait& trait) {
  const auto results_of = [&](const Kernel& kernel) {
    const auto out = rig.output<cl_int>(trait.expected.size());
    trait.launch(rig, kernel, out);
    return rig.read(out);
  };
  const auto results = results_of(rig.kernel(rig.load(declared_binary(rig)), trait.kernel));
  if (results.values() != trait.expected) {
    bool is_wrong_anyway = false;
    rig.in_case("from source",
                [&] { is_wrong_anyway = results_of(rig.kernel()).values() == results.values(); });
    if (is_wrong_anyway) Rig::skip("the kernel is just as wrong when it is built from source");
  }
  rig.expect_equal(results, trait.expected, text::format("{}, from the binary", trait.what));
}

void required_size_survives(Rig& rig) {
  const auto kernel = rig.kernel(rig.load(declared_binary(rig)), "fixed");
  const auto size = rig.poisoned<std::size_t>(3);
  rig.call(cl::GetKernelWorkGroupInfo, kernel, rig.device(),
           NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), size.size_in_bytes(), size, nullptr);
  rig.expect_all(size, 1, "from the binary, CL_KERNEL_COMPILE_WORK_GROUP_SIZE");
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
    add(trait.kernel, trait.what, [trait](Rig& rig) { trait_survives(rig, trait); });
  }
  add("fixed", "required group sizes", required_size_survives);
}

}  // namespace clprobe::probes::binaries
