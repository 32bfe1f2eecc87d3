// Signals and child processes, on which the specification is silent.
#include "host.hpp"
#include "os/host_state.hpp"

namespace clprobe::probes::host {
namespace {

void keep_handlers(Fixture& test, bool is_set_afterwards) {
  os::set_own_handlers();
  test.find_device();
  use_the_compiler(test);
  if (is_set_afterwards) {
    os::set_own_handlers();
    use_the_compiler(test);
  }
  const auto taken = text::listed(os::signals_taken_over());
  test.expect_that(taken.empty(), {"the driver replaces the program's handlers of " + taken,
                                   "no handler replaced", taken});
}

void compile_under(Fixture& test, void (*with_signals)(const std::function<void()>&)) {
  test.note_untraceable("it changes how the host handles signals");
  with_signals([&] { use_the_compiler(test); });
}

void fork_and_run(Fixture& test, bool lists_first) {
  if (lists_first) test.find_device();
  test.in_child([&] {
    if (!lists_first) test.find_device();
    steps::check_scaling(test, test.queue(), test.kernel());
  });
}

// A fork makes the parent's pages copy-on-write, which a device may not notice.
void go_on_after_fork(Fixture& test) {
  const auto memory = test.host(ramp<cl_uint>(steps::words));
  const auto buffer = test.create(cl::CreateBuffer, test.context(), NAMED(CL_MEM_USE_HOST_PTR),
                                  steps::word_bytes, memory);
  const auto kernel = steps::scale_kernel(test, buffer, buffer);
  steps::enqueue_scale(test, test.queue(), kernel);
  test.call(cl::Finish, test.queue());
  test.in_child([] {});
  steps::enqueue_scale(test, test.queue(), kernel);
  test.expect_equal(steps::read_words(test, test.queue(), buffer, steps::words), steps::scaled(2),
                    "the parent's result after a fork");
}

}  // namespace

void add_signals_and_forks(Catalog& catalog) {
  add(catalog,
      {.id = "signals.handlers",
       .summary = "the program's signal handlers stay in place",
       .advice = "Set your handlers again after each build.",
       .isolation = Isolation::cold_start,
       .workarounds =
           [] {
             return std::vector<Workaround>{{"Set your handlers again after the first launch.",
                                             [](Fixture& test) { keep_handlers(test, true); }}};
           }},
      [](Fixture& test) { keep_handlers(test, false); });
  add(catalog,
      {.id = "signals.children-ignored",
       .summary = "kernels compile in a program that ignores SIGCHLD",
       .advice = "Instead of ignoring SIGCHLD, reap child processes with waitpid.",
       .isolation = Isolation::invalid_call},
      [](Fixture& test) { compile_under(test, os::with_children_ignored); });
  add(catalog,
      {.id = "signals.interrupted",
       .summary = "kernels compile and run while a timer's signals interrupt system calls",
       .advice = "Set handlers with SA_RESTART, or block the signal around OpenCL calls.",
       .isolation = Isolation::invalid_call},
      [](Fixture& test) { compile_under(test, os::with_interruptions); });
  add(catalog,
      {.id = "fork.after-listing",
       .summary = "a forked child can run a kernel if its parent has only listed the devices",
       .advice = "Start workers as new programs, as Python's 'spawn' method does.",
       .isolation = Isolation::cold_start,
       .workarounds =
           [] {
             return std::vector<Workaround>{{"Fork before the first OpenCL call.",
                                             [](Fixture& test) { fork_and_run(test, false); }}};
           }},
      [](Fixture& test) { fork_and_run(test, true); });
  add(catalog,
      {.id = "fork.parent",
       .summary = "a program's buffers and kernels still work after it has forked",
       .advice = "Start other programs with posix_spawn.",
       .after = {"memory.host-pointer.used"},
       .isolation = Isolation::invalid_call},
      go_on_after_fork);
}

}  // namespace clprobe::probes::host
