// What one kernel leaves for the next without a buffer: program-scope variables and pipes.
#include "kernels/language.hpp"
#include "language.hpp"

namespace clprobe::probes::language {
namespace {

void keep_between_kernels(Fixture& test) {
  const auto remember = test.kernel();
  const auto recall = test.kernel("recall");
  for (const auto value : scattered<cl_uint>(2)) {
    const auto out = test.output<cl_uint>(1);
    test.run(remember, {.global = 1, .local = 1}, {value});
    test.run(recall, {.global = 1, .local = 1}, {out});
    test.expect_all(test.read(out), value, "a program-scope variable that another kernel has set");
  }
}

void pass_through_pipe(Fixture& test) {
  constexpr std::size_t packets = 8;
  const auto pipe = test.create(cl::CreatePipe, test.context(), 0, sizeof(cl_uint), 64, nullptr);
  const auto statuses = test.output<cl_int>(packets);
  test.run(test.kernel(), {.global = packets, .local = 1},
           {pipe, test.buffer(ramp<cl_uint>(packets, 1)), statuses});
  test.expect_all(test.read(statuses), 0, "the result of write_pipe");

  // One reader finds the pipe empty, and stores 0.
  const auto out = test.output<cl_uint>(packets + 1);
  test.run(test.kernel("consume"), {.global = packets + 1, .local = 1}, {pipe, out});
  const auto received = test.read(out);
  test.sort(received);
  test.expect_equal(received, ramp<cl_uint>(packets + 1), "the packets, sorted");
}

}  // namespace

void add_shared_state(Catalog& catalog) {
  catalog.add({.id = "language.global-variable.persistence",
               .summary = "a program-scope variable keeps its value from one kernel to the next",
               .spec = spec::c("global-or-global"),
               .advice = "Keep the state in a buffer.",
               .needs = {needs::feature("__opencl_c_program_scope_global_variables")},
               .after = {"language.global-variable.initializer"},
               .kernel = {.source = kernels::language::persistence,
                          .name = "remember",
                          .parts = {"recall"},
                          .newest_standard = true}},
              keep_between_kernels);
  catalog.add({.id = "language.pipe",
               .summary = "a pipe delivers each packet once, and then reports that it is empty",
               .spec = spec::c("pipe-functions"),
               .advice = "Use a buffer with an atomic counter.",
               .needs = {needs::opencl(2, 0), needs::feature("__opencl_c_pipes")},
               .kernel = {.source = kernels::language::pipes,
                          .name = "produce",
                          .parts = {"consume"},
                          .newest_standard = true}},
              pass_through_pipe);
}

}  // namespace clprobe::probes::language
