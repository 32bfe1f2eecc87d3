// What one kernel leaves for the next without a buffer: program-scope variables and pipes.
#include "kernels/language.hpp"
#include "language.hpp"

namespace clprobe::probes::language {
namespace {

void keep_between_kernels(Rig& rig) {
  const auto remember = rig.kernel();
  const auto recall = rig.kernel("recall");
  for (const auto value : scattered<cl_uint>(2)) {
    const auto out = rig.output<cl_uint>(1);
    rig.run(remember, {.global = 1, .local = 1}, {value});
    rig.run(recall, {.global = 1, .local = 1}, {out});
    rig.expect_all(rig.read(out), value, "a program-scope variable that another kernel has set");
  }
}

void pass_through_pipe(Rig& rig) {
  constexpr std::size_t packets = 8;
  const auto pipe = rig.create(cl::CreatePipe, rig.context(), 0, sizeof(cl_uint), 64, nullptr);
  const auto statuses = rig.output<cl_int>(packets);
  rig.run(rig.kernel(), {.global = packets, .local = 1},
          {pipe, rig.buffer(ramp<cl_uint>(packets, 1)), statuses});
  rig.expect_all(rig.read(statuses), 0, "the result of write_pipe");

  // One reader finds the pipe empty, and stores 0.
  const auto out = rig.output<cl_uint>(packets + 1);
  rig.run(rig.kernel("consume"), {.global = packets + 1, .local = 1}, {pipe, out});
  const auto received = rig.read(out);
  rig.sort(received);
  rig.expect_equal(received, ramp<cl_uint>(packets + 1), "the packets, sorted");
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
