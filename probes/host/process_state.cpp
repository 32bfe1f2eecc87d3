// Settings of the whole process, or of the calling thread. A worker starts with their defaults, so
// these see what any earlier call has done to them too.
#include <algorithm>
#include <cfenv>
#include <chrono>
#include <clocale>
#include <ctime>
#include <filesystem>
#include <limits>
#include <thread>

#include "host.hpp"
#include "kernels/host.hpp"
#include "os/host_state.hpp"
#include "os/inspection.hpp"

namespace clprobe::probes::host {
namespace {

// Undoes a change to the process, however a probe ends.
struct Restorer {
  std::function<void()> restore;

  explicit Restorer(std::function<void()> how) : restore(std::move(how)) {}
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  ~Restorer() { restore(); }
};

void expect_unchanged(Fixture& test, const std::string& what, const std::string& before,
                      const std::string& now) {
  test.expect_that(now == before,
                   {text::format("the driver changes {} to: {}", what, now), before, now});
}

std::string floating_point_mode() {
  const volatile float least = std::numeric_limits<float>::min();
  const volatile float denormal = least / 2;
  return text::format("{}, denormals {}",
                      std::fegetround() == FE_TONEAREST ? "rounding to nearest" : "other rounding",
                      denormal * 2 == least ? "kept" : "flushed");
}

void leave_mode(Fixture& test) {
  const auto relaxed = test.build(test.source(), "-cl-denorms-are-zero -cl-fast-relaxed-math");
  steps::check_scaling(test, test.queue(), test.kernel(relaxed, "scale"));
  const Restorer restorer([] { std::fesetenv(FE_DFL_ENV); });
  expect_unchanged(test, "the thread's floating-point mode", "rounding to nearest, denormals kept",
                   floating_point_mode());
}

void ignore_rounding(Fixture& test) {
  constexpr std::size_t items = 64;
  test.queue();
  const Restorer restorer([] { std::fesetround(FE_TONEAREST); });
  test.note_untraceable("it changes the host's rounding mode");
  std::fesetround(FE_UPWARD);
  const auto kernel = test.kernel(test.build(test.source(), "", Caching::defeated), "add_a_little");
  // The calling thread may do the work of only some launches.
  for (int launch = 0; launch < 50; ++launch) {
    const auto out = test.output<cl_float>(2 * items);
    test.run(kernel, {.global = items, .local = 1}, {out, 1.0F, 0x1p-30F});
    test.expect_all(test.read(out), 1.0F, [](std::size_t i) {
      return text::format("while the host rounds upward, 1 + 0x1p-30 {}",
                          i % 2 == 0 ? "as a constant" : "in a kernel");
    });
  }
}

void leave_locale(Fixture& test) {
  steps::check_scaling(test, test.queue(), test.kernel());
  const std::string now = std::setlocale(LC_ALL, nullptr);
  expect_unchanged(test, "the locale", "C", now);
}

void ignore_decimal_comma(Fixture& test) {
  test.queue();
  const Restorer restorer([] { std::setlocale(LC_NUMERIC, "C"); });
  const auto gives_a_comma = [](const char* name) {
    return std::setlocale(LC_NUMERIC, name) != nullptr && *std::localeconv()->decimal_point == ',';
  };
  const std::array names{"", "de_DE.UTF-8", "fr_FR.UTF-8", "es_ES.UTF-8", "ru_RU.UTF-8", "de-DE"};
  if (std::none_of(names.begin(), names.end(), gives_a_comma))
    Fixture::skip("no locale with a decimal comma is installed");
  test.note_untraceable("it changes the host's locale");
  const auto kernel =
      test.kernel(test.build(test.source(), "", Caching::defeated), "print_a_fraction");
  test.expect_text(test.printed_by([&] { test.run(kernel, {.global = 1}, {0.25F}); }), {"[1.75]"},
                   "printf, while the host has a decimal comma");
}

void leave_folder(Fixture& test) {
  const auto before = std::filesystem::current_path().string();
  use_the_compiler(test);
  expect_unchanged(test, "the working folder", before, std::filesystem::current_path().string());
}

void close_on_exec(Fixture& test) {
  steps::check_scaling(test, test.queue(), test.kernel());
  const auto files = text::listed(os::descriptors_left_to_children());
  test.expect_that(files.empty(),
                   {"programs that this one starts inherit the driver's " + files, "none", files});
}

void rest_when_idle(Fixture& test) {
  constexpr std::chrono::milliseconds pause{150};
  if (os::is_windows) Fixture::skip("std::clock counts idle time too on Windows");
  steps::check_scaling(test, test.queue(), test.kernel());
  // A driver may spin for a moment, in case more work comes.
  std::int64_t percent = 0;
  for (int tries = 0; tries < 8; ++tries) {
    const auto before = std::clock();
    std::this_thread::sleep_for(pause);
    percent = (std::clock() - before) * 1000 / CLOCKS_PER_SEC * 100 / pause.count();
    if (percent < 20) break;
  }
  const auto used = text::format("{}% of a core", percent);
  test.expect_that(percent < 20, {"a second after its last command, the driver still uses " + used,
                                  "next to no CPU time", used});
}

}  // namespace

void add_process_state(Catalog& catalog) {
  add(catalog,
      {.id = "floating-point.kept",
       .summary = "the calling thread keeps its rounding mode and its denormals",
       .advice = "Save and restore the mode with fegetenv and fesetenv around OpenCL calls."},
      leave_mode);
  add(catalog,
      {.id = "floating-point.ignored",
       .summary = "kernels round to nearest whatever the calling thread's mode is",
       .spec = spec::c("rounding-modes-1"),
       .advice = "Restore FE_TONEAREST before each OpenCL call.",
       .needs = {needs::property("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_ROUND_TO_NEAREST")},
       .kernel = {kernels::host::numbers, "add_a_little"},
       .isolation = Isolation::damaging},
      ignore_rounding);
  add(catalog,
      {.id = "locale.kept",
       .summary = "the program keeps its locale",
       .advice = "Call setlocale again after the first launch."},
      leave_locale);
  add(catalog,
      {.id = "locale.ignored",
       .summary = "kernels read and print decimal points in a program whose locale has commas",
       .advice = "Leave LC_NUMERIC at \"C\".",
       .needs = {needs::opencl_c(1, 2)},
       .kernel = {kernels::host::numbers, "print_a_fraction"},
       .isolation = Isolation::invalid_call},
      ignore_decimal_comma);
  add(catalog,
      {.id = "folder",
       .summary = "the program keeps its working folder",
       .advice = "Use absolute paths."},
      leave_folder);
  add(catalog,
      {.id = "descriptors",
       .summary = "programs that this one starts inherit none of the driver's open files",
       .advice = "Close all other descriptors in a child, before exec."},
      close_on_exec);
  add(catalog,
      {.id = "idle",
       .summary = "the driver's threads rest while it has no work",
       .advice = "Release the context during long pauses."},
      rest_when_idle);
}

}  // namespace clprobe::probes::host
