#include "launch/test_run.hpp"

#include <algorithm>

#include "launch/building.hpp"
#include "launch/capture.hpp"
#include "launch/kernel_call.hpp"
#include "launch/resources.hpp"
#include "launch/signature.hpp"
#include "launch/values.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Kind = TestArgument::Kind;

Memory create_memory(Fixture& fixture, const TestArgument& argument) {
  const auto& data = argument.data();
  // A pure output starts poisoned.
  const auto start = argument.input ? expanded(*argument.input, argument.index) : "";
  if (argument.kind == Kind::buffer)
    return fixture.guarded_buffer(data.type.scalar, data.scalars(), start);
  const auto access = argument.access != TestArgument::Access::read_write ? argument.access
                      : !argument.input   ? TestArgument::Access::write_only
                      : argument.expected ? TestArgument::Access::read_write
                                          : TestArgument::Access::read_only;
  return create_image(fixture, argument, access, start);
}

Span read_back(Fixture& fixture, const TestArgument& argument, const Memory& memory) {
  const auto& data = argument.data();
  return argument.kind == Kind::buffer
             ? fixture.read_guarded(memory, data.type.scalar, data.scalars())
             : read_image(fixture, argument, memory);
}

std::string subject_of(const Launch& test, const TestArgument& argument, std::size_t scalar) {
  return text::format("{}, argument {} {}", test.kernel, argument.index,
                      place_of(argument, argument.data().type, scalar));
}

TestArgument with_expectation_listed(TestArgument argument) {
  auto& expected = argument.expected.value();
  if (expected.fill == Data::Fill::file)
    expected.listed = listing(expected.type, expanded(expected, 0)).listed;
  return argument;
}

// As much of a long output as its expected values need to repeat.
Data first_repeats(Data data) {
  constexpr std::size_t repeats = 1024;
  data.count = std::min(data.count, data.listed.size() * repeats);
  return data;
}

void check_output(Fixture& fixture, const Launch& test, const TestArgument& argument,
                  const Span& actual) {
  const auto allowed = allowed_values(first_repeats(argument.data()));
  if (!test.must_fail) {
    return fixture.expect_pattern(
        actual, allowed, [&](std::size_t scalar) { return subject_of(test, argument, scalar); });
  }
  bool differs = false;
  const auto& type = actual.type();
  const auto period = allowed.front().low.size() / type.size;
  for (std::size_t i = 0; i < actual.size() && !differs; ++i) {
    differs =
        !is_allowed(actual.bytes().substr((i - i % period) * type.size), allowed, type, i % period);
  }
  fixture.expect_that(differs,
                      {text::format("{}, argument {}: it matches, in spite of expect_test_fail",
                                    test.kernel, argument.index),
                       "a mismatch", "a match"});
}

// Only a note: piglit's tester overlooks these, so files written for it list NaN in error.
void check_nans(Fixture& fixture, const Launch& test, const TestArgument& argument,
                const Span& actual) {
  const auto scalars = numbers_in_place_of_nan(argument.data(), actual.bytes());
  if (scalars.empty() || test.must_fail) return;
  const auto listed =
      expanded(argument.data(), 0).substr(scalars.front() * actual.type().size, actual.type().size);
  fixture.judge_as(Severity::note);
  fixture.expect_bounds(Span(actual, scalars.front(), 1), {{listed, listed}},
                        subject_of(test, argument, scalars.front()));
}

// Only after a refusal, since some drivers give more than they claim.
void skip_if_local_memory_is_short(Fixture& fixture, const Kernel& kernel) {
  const auto bytes = fixture.single<cl_ulong>("local_bytes");
  if (fixture
          .try_call(cl::GetKernelWorkGroupInfo, kernel, fixture.device(),
                    NAMED(CL_KERNEL_LOCAL_MEM_SIZE), bytes.size_in_bytes(), bytes, nullptr)
          .ok())
    skip_above_claim(fixture.claims(), bytes[0], "CL_DEVICE_LOCAL_MEM_SIZE");
}

}  // namespace

void run_test(Fixture& fixture, const Program& program, const Launch& test) {
  const auto call = prepare_call(fixture, program, test, [&](const TestArgument& argument) {
    return DeviceMemory{create_memory(fixture, argument)};
  });
  try {
    fixture.run(call.kernel, call.range, call.arguments);
  } catch (const CallFailed&) {
    skip_if_local_memory_is_short(fixture, call.kernel);
    throw;
  }
  call.finish();
  std::vector<std::pair<TestArgument, Span>> outputs;
  for (const auto& given : test.arguments) {
    if (!given.expected) continue;
    const auto& [argument, actual] = outputs.emplace_back(
        with_expectation_listed(given), read_back(fixture, given, call.memories[given.index]));
    check_output(fixture, test, argument, actual);
  }
  for (const auto& [argument, actual] : outputs) check_nans(fixture, test, argument, actual);
}

bool uses_images(const Launch& test) {
  return std::any_of(test.arguments.begin(), test.arguments.end(), [](const auto& argument) {
    return argument.kind == Kind::image || argument.kind == Kind::sampler;
  });
}

void run_kernel_test(Fixture& fixture, const KernelTest& test) {
  const auto& file = *test.program;
  switch (test.check) {
    case KernelTest::Check::build:
      return check_build(fixture, file);
    case KernelTest::Check::build_and_describe:
      check_build(fixture, file);
      return observe_resources(fixture, program_of(fixture, file));
    case KernelTest::Check::limits:
      return check_limits(fixture, program_of(fixture, file));
    case KernelTest::Check::launch:
      return run_test(fixture, program_of(fixture, file), test.launch);
    case KernelTest::Check::capture:
      return capture(fixture, program_of(fixture, file), test);
    case KernelTest::Check::signature:
      return observe_signature(fixture, file, test.launch.kernel);
  }
}

}  // namespace clprobe::launch
