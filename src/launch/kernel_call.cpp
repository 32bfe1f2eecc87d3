#include "launch/kernel_call.hpp"

#include "launch/values.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Kind = TestArgument::Kind;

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
  return host_copy(fixture, "value", data, expanded(data, argument.index));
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

Named image_flags(TestArgument::Access access) {
  if (access == TestArgument::Access::read_only)
    return NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  if (access == TestArgument::Access::write_only)
    return NAMED(CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR);
  return NAMED(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR);
}

}  // namespace

Memory create_image(Fixture& fixture, const TestArgument& argument, TestArgument::Access access,
                    std::string_view start) {
  const auto& image = argument.image;
  const auto pixels = host_copy(fixture, "pixels", argument.data(), start);
  const auto format = fixture.record<cl_image_format>(
      {MEMBER(cl_image_format, image_channel_order, image.order),
       MEMBER(cl_image_format, image_channel_data_type, image.channel_type)});
  const auto flags = image_flags(access);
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

Span read_image(Fixture& fixture, const TestArgument& argument, const Memory& image) {
  const auto output = host_copy(fixture, "output", argument.data(), {});
  const auto [width, height, depth] = argument.image.region;
  fixture.call(cl::EnqueueReadImage, fixture.queue(), image, NAMED(CL_TRUE),
               fixture.sizes({0, 0, 0}), fixture.sizes({width, height, depth}), 0, 0, output, 0,
               nullptr, nullptr);
  return output;
}

KernelCall prepare_call(Fixture& fixture, const Program& program, const Launch& test,
                        const std::function<Memory(const TestArgument&)>& create) {
  skip_unless_it_fits(fixture.claims(), test);
  KernelCall call{kernel_of(fixture, program, test), {test.global, test.local, test.offset}};
  for (const auto& argument : test.arguments) {
    const auto memory = argument.kind == Kind::alias ? call.memories.at(argument.same_as)
                        : argument.has_own_memory()  ? create(argument)
                                                     : Memory();
    call.memories.push_back(memory);
    call.arguments.push_back(memory ? memory : prepare(fixture, argument));
  }
  return call;
}

}  // namespace clprobe::launch
