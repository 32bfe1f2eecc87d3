#include "probe_file/test_run.hpp"

#include <algorithm>

#include "probe_file/building.hpp"
#include "probe_file/resources.hpp"
#include "probe_file/values.hpp"
#include "text/format.hpp"

namespace clprobe::probe_file {
namespace {

using Kind = TestArgument::Kind;

bool is_local(const TestArgument& argument) {
  return argument.input && argument.input->fill == Data::Fill::null;
}

void skip_unless_it_fits(const Claims& claims, const Test& test) {
  const auto need = [&](std::size_t amount, const char* property) {
    if (amount == 0 || amount <= claims.number(property)) return;
    Fixture::skip(text::format("the test needs a {} of {}, and the device claims {}", property,
                               amount, claims.number(property)));
  };
  std::size_t local_bytes = 0;
  for (const auto& argument : test.arguments) {
    if (is_local(argument)) {
      local_bytes += argument.size();
    } else if (argument.kind == Kind::buffer || argument.kind == Kind::image) {
      need(argument.size(), "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    }
    need(argument.image.width, "CL_DEVICE_IMAGE2D_MAX_WIDTH");
    need(argument.image.height, "CL_DEVICE_IMAGE2D_MAX_HEIGHT");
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

Memory create_image(Fixture& fixture, const TestArgument& argument) {
  const auto& image = argument.image;
  const auto pixels = host_copy(fixture, "pixels", argument.data(), initial_bytes(argument));
  const auto format = fixture.record<cl_image_format>(
      {MEMBER(cl_image_format, image_channel_order, image.order),
       MEMBER(cl_image_format, image_channel_data_type, image.channel_type)});
  const auto flags = argument.input ? NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR)
                                    : NAMED(CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR);
  // clCreateImage would leave out OpenCL 1.1.
  const auto created = fixture.try_create(cl::CreateImage2D, fixture.context(), flags, format,
                                          image.width, image.height, 0, pixels);
  if (created.status.code() == CL_IMAGE_FORMAT_NOT_SUPPORTED) {
    Fixture::skip(text::format("the device has no images of {} and {}", image.order.name,
                               image.channel_type.name));
  }
  fixture.expect_success(created.status, text::format("the image of argument {}", argument.index));
  return created.result;
}

// Fills in `memory` if the argument has any on the device.
Argument prepare(Fixture& fixture, const TestArgument& argument, Memory& memory) {
  if (argument.kind == Kind::sampler) {
    const auto& modes = argument.sampler;
    return fixture.create(cl::CreateSampler, fixture.context(),
                          modes.normalized ? NAMED(CL_TRUE) : NAMED(CL_FALSE), modes.addressing,
                          modes.filter);
  }
  const auto& data = argument.data();
  if (is_local(argument)) return Local{data.size()};
  if (argument.kind == Kind::value)
    return host_copy(fixture, "value", data, initial_bytes(argument));
  memory = argument.kind == Kind::image
               ? create_image(fixture, argument)
               : fixture.guarded_buffer(data.type.scalar, data.scalars(), initial_bytes(argument));
  return memory;
}

Span read_back(Fixture& fixture, const TestArgument& argument, const Memory& memory) {
  const auto& data = argument.data();
  if (argument.kind == Kind::buffer)
    return fixture.read_guarded(memory, data.type.scalar, data.scalars());
  const auto pixels = host_copy(fixture, "output", data, {});
  fixture.call(cl::EnqueueReadImage, fixture.queue(), memory, NAMED(CL_TRUE),
               fixture.sizes({0, 0, 0}),
               fixture.sizes({argument.image.width, argument.image.height, 1}), 0, 0, pixels, 0,
               nullptr, nullptr);
  return pixels;
}

// As in "argument 0 [3].s1" or "argument 0 (2, 5).s3".
std::string place_of(const TestArgument& argument, std::size_t scalar) {
  const auto& type = argument.data().type;
  const auto element = scalar / type.stride();
  const auto width = argument.image.width;
  return text::format("argument {} {}{}", argument.index,
                      argument.kind == Kind::image
                          ? text::format("({}, {})", element % width, element / width)
                          : text::format("[{}]", element),
                      type.width == 1 ? "" : text::format(".s{:x}", scalar % type.stride()));
}

// As much of a long output as its expected values need to repeat.
Data first_repeats(Data data) {
  constexpr std::size_t repeats = 1024;
  data.count = std::min(data.count, data.listed.size() * repeats);
  return data;
}

void check_output(Fixture& fixture, const Test& test, const TestArgument& argument,
                  const Span& actual) {
  const auto allowed = allowed_values(first_repeats(argument.data()));
  if (!test.must_fail) {
    return fixture.expect_pattern(actual, allowed, [&](std::size_t scalar) {
      return test.kernel + ", " + place_of(argument, scalar);
    });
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
void check_nans(Fixture& fixture, const Test& test, const TestArgument& argument,
                const Span& actual) {
  const auto scalars = numbers_in_place_of_nan(argument.data(), actual.bytes());
  if (scalars.empty() || test.must_fail) return;
  const auto listed =
      expanded(argument.data(), 0).substr(scalars.front() * actual.type().size, actual.type().size);
  fixture.judge_as(Severity::note);
  fixture.expect_bounds(Span(actual, scalars.front(), 1), {{listed, listed}},
                        test.kernel + ", " + place_of(argument, scalars.front()));
}

Kernel kernel_of(Fixture& fixture, const Program& program, const Test& test) {
  const auto created = fixture.try_create(cl::CreateKernel, program, test.kernel);
  fixture.expect_success(created.status, "the kernel_name " + test.kernel);
  const auto taken =
      fixture.query<cl_uint>(cl::GetKernelInfo, created.result, NAMED(CL_KERNEL_NUM_ARGS));
  fixture.phrase_next(text::format("{} takes {}, and the test gives {}", test.kernel,
                                   text::counted(taken[0], "argument"), test.arguments.size()));
  fixture.expect_all(taken, static_cast<cl_uint>(test.arguments.size()), "the number of arguments");
  return created.result;
}

}  // namespace

void run_test(Fixture& fixture, const Program& program, const Test& test) {
  skip_unless_it_fits(fixture.claims(), test);
  const auto kernel = kernel_of(fixture, program, test);
  std::vector<Memory> memories(test.arguments.size());
  std::vector<Argument> arguments;
  for (const auto& argument : test.arguments) {
    arguments.push_back(prepare(fixture, argument, memories[argument.index]));
  }
  fixture.run(kernel, {test.global, test.local, test.offset}, arguments);
  std::vector<std::pair<const TestArgument*, Span>> outputs;
  for (const auto& argument : test.arguments) {
    if (!argument.expected) continue;
    outputs.emplace_back(&argument, read_back(fixture, argument, memories[argument.index]));
    check_output(fixture, test, argument, outputs.back().second);
  }
  for (const auto& [argument, actual] : outputs) check_nans(fixture, test, *argument, actual);
}

bool uses_images(const Test& test) {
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
  }
}

}  // namespace clprobe::probe_file
