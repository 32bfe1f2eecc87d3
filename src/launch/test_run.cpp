#include "launch/test_run.hpp"

#include <algorithm>

#include "launch/building.hpp"
#include "launch/resources.hpp"
#include "launch/signature.hpp"
#include "launch/values.hpp"
#include "os/files.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Kind = TestArgument::Kind;
using Check = KernelTest::Check;

void skip_unless_it_fits(const Claims& claims, const Launch& test) {
  const auto need = [&](std::size_t amount, const char* property) {
    if (amount == 0 || amount <= claims.number(property)) return;
    Fixture::skip(text::format("the test needs a {} of {}, and the device claims {}", property,
                               amount, claims.number(property)));
  };
  std::size_t local_bytes = 0;
  for (const auto& argument : test.arguments) {
    if (argument.is_local()) {
      local_bytes += argument.size();
    } else if (argument.kind == Kind::buffer || argument.kind == Kind::image) {
      need(argument.size(), "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    }
    if (argument.kind != Kind::image) continue;
    need(argument.image.region[0], "CL_DEVICE_IMAGE2D_MAX_WIDTH");
    need(argument.image.region[1], "CL_DEVICE_IMAGE2D_MAX_HEIGHT");
  }
  need(local_bytes, "CL_DEVICE_LOCAL_MEM_SIZE");
}

// "" for a pure output, which starts poisoned.
std::string initial_bytes(const TestArgument& argument) {
  return argument.input ? expanded(*argument.input, argument.index) : "";
}

Host<char> host_copy(Fixture& fixture, const char* stem, const Data& data, std::string_view start) {
  return Host<char>(fixture.declare_array(stem, data.type.scalar, data.scalars(), start));
}

Host<cl_image_desc> description_of(Fixture& fixture, const ImageLayout& image) {
  const auto [width, height, depth] = image.region;
  const bool is_1d = image.type.value == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  return fixture.record<cl_image_desc>(
      {MEMBER(cl_image_desc, image_type, image.type), MEMBER(cl_image_desc, image_width, width),
       MEMBER(cl_image_desc, image_height, height), MEMBER(cl_image_desc, image_depth, depth),
       MEMBER(cl_image_desc, image_array_size, is_1d ? height : depth)});
}

Memory create_image(Fixture& fixture, const TestArgument& argument, bool is_captured) {
  const auto& image = argument.image;
  const auto pixels = host_copy(fixture, "pixels", argument.data(), initial_bytes(argument));
  const auto format = fixture.record<cl_image_format>(
      {MEMBER(cl_image_format, image_channel_order, image.order),
       MEMBER(cl_image_format, image_channel_data_type, image.channel_type)});
  const auto flags = !argument.input ? NAMED(CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR)
                     : argument.expected || is_captured
                         ? NAMED(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR)
                         : NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  // clCreateImage would leave out OpenCL 1.1.
  const auto created = image.type.value == CL_MEM_OBJECT_IMAGE2D
                           ? fixture.try_create(cl::CreateImage2D, fixture.context(), flags, format,
                                                image.region[0], image.region[1], 0, pixels)
                           : fixture.try_create(cl::CreateImage, fixture.context(), flags, format,
                                                description_of(fixture, image), pixels);
  if (created.status.code() == CL_IMAGE_FORMAT_NOT_SUPPORTED) {
    Fixture::skip(text::format("the device has no images of {} and {}", image.order.name,
                               image.channel_type.name));
  }
  fixture.expect_success(created.status, text::format("the image of argument {}", argument.index));
  return created.result;
}

Memory create_memory(Fixture& fixture, const TestArgument& argument, Check check) {
  if (argument.kind == Kind::image) return create_image(fixture, argument, check != Check::launch);
  const auto& data = argument.data();
  if (check != Check::capture_unguarded)
    return fixture.guarded_buffer(data.type.scalar, data.scalars(), initial_bytes(argument));
  return fixture.create(cl::CreateBuffer, fixture.context(), NAMED(CL_MEM_COPY_HOST_PTR),
                        data.size(), host_copy(fixture, "input", data, initial_bytes(argument)));
}

// For an argument that has no memory on the device.
Argument prepare(Fixture& fixture, const TestArgument& argument) {
  if (argument.kind == Kind::sampler) {
    const auto& modes = argument.sampler;
    return fixture.create(cl::CreateSampler, fixture.context(),
                          modes.normalized ? NAMED(CL_TRUE) : NAMED(CL_FALSE), modes.addressing,
                          modes.filter);
  }
  const auto& data = argument.data();
  if (argument.is_local()) return Local{data.size()};
  return host_copy(fixture, "value", data, initial_bytes(argument));
}

Span read_back(Fixture& fixture, const TestArgument& argument, const Memory& memory, Check check) {
  const auto& data = argument.data();
  if (argument.kind == Kind::buffer && check != Check::capture_unguarded)
    return fixture.read_guarded(memory, data.type.scalar, data.scalars());
  const auto output = host_copy(fixture, "output", data, {});
  if (argument.kind == Kind::buffer) {
    fixture.call(cl::EnqueueReadBuffer, fixture.queue(), memory, NAMED(CL_TRUE), 0, data.size(),
                 output, 0, nullptr, nullptr);
  } else {
    const auto [width, height, depth] = argument.image.region;
    fixture.call(cl::EnqueueReadImage, fixture.queue(), memory, NAMED(CL_TRUE),
                 fixture.sizes({0, 0, 0}), fixture.sizes({width, height, depth}), 0, 0, output, 0,
                 nullptr, nullptr);
  }
  return output;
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

Kernel kernel_of(Fixture& fixture, const Program& program, const Launch& test) {
  const auto created = fixture.try_create(cl::CreateKernel, program, test.kernel);
  fixture.expect_success(created.status, "the kernel_name " + test.kernel);
  const auto taken =
      fixture.query<cl_uint>(cl::GetKernelInfo, created.result, NAMED(CL_KERNEL_NUM_ARGS));
  fixture.phrase_next(text::format("{} takes {}, and the test gives {}", test.kernel,
                                   text::counted(taken[0], "argument"), test.arguments.size()));
  fixture.expect_all(taken, static_cast<cl_uint>(test.arguments.size()), "the number of arguments");
  return created.result;
}

// Returns the memory of each argument that has any.
std::vector<Memory> start(Fixture& fixture, const Program& program, const Launch& test,
                          Check check) {
  skip_unless_it_fits(fixture.claims(), test);
  const auto kernel = kernel_of(fixture, program, test);
  std::vector<Memory> memories(test.arguments.size());
  std::vector<Argument> arguments;
  for (const auto& argument : test.arguments) {
    auto& memory = memories[argument.index];
    if (argument.kind == Kind::alias) memory = memories[argument.same_as];
    if (argument.has_own_memory()) memory = create_memory(fixture, argument, check);
    arguments.push_back(memory ? memory : prepare(fixture, argument));
  }
  fixture.run(kernel, {test.global, test.local, test.offset}, arguments);
  return memories;
}

void capture(Fixture& fixture, const Program& program, const KernelTest& test) {
  const auto memories = start(fixture, program, test.launch, test.check);
  for (const auto& argument : test.launch.arguments) {
    if (!argument.has_own_memory() || test.folder.empty()) continue;
    const auto after = read_back(fixture, argument, memories[argument.index], test.check);
    if (after.bytes() != initial_bytes(argument))
      os::write_file(text::format("{}/{}", test.folder, argument.index), after.bytes());
  }
}

}  // namespace

void run_test(Fixture& fixture, const Program& program, const Launch& test) {
  const auto memories = start(fixture, program, test, Check::launch);
  std::vector<std::pair<TestArgument, Span>> outputs;
  for (const auto& given : test.arguments) {
    if (!given.expected) continue;
    const auto& [argument, actual] =
        outputs.emplace_back(with_expectation_listed(given),
                             read_back(fixture, given, memories[given.index], Check::launch));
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
    case KernelTest::Check::capture_unguarded:
      return capture(fixture, program_of(fixture, file), test);
    case KernelTest::Check::signature:
      return observe_signature(fixture, file, test.launch.kernel);
  }
}

}  // namespace clprobe::launch
