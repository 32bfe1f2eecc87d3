#include "launch/kernel_call.hpp"

#include "launch/building.hpp"
#include "launch/values.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Kind = TestArgument::Kind;

void skip_unless_it_fits(const Claims& claims, const Launch& test) {
  const auto need = [&](std::size_t amount, const char* property) {
    skip_above_claim(claims, amount, property);
  };
  std::size_t local_bytes = 0;
  for (const auto& argument : test.arguments) {
    if (argument.is_local()) {
      local_bytes += argument.size();
    } else if (argument.kind == Kind::buffer || argument.kind == Kind::image) {
      need(argument.size(), "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    }
    if (argument.kind != Kind::image) continue;
    need(argument.image.region[0], argument.image.type.value == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                       ? "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"
                                       : "CL_DEVICE_IMAGE2D_MAX_WIDTH");
    need(argument.image.region[1], "CL_DEVICE_IMAGE2D_MAX_HEIGHT");
  }
  need(test.global_bytes(), "CL_DEVICE_GLOBAL_MEM_SIZE");
  need(local_bytes, "CL_DEVICE_LOCAL_MEM_SIZE");
  if (test.has_offsets() && !has_shared_memory(claims))
    Fixture::skip("an argument has an offset, and the device has no shared virtual memory");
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

Tried<Memory> try_image(Fixture& fixture, const ImageLayout& image, Named flags,
                        const Host<cl_image_format>& format, const Host<char>& pixels) {
  const auto& context = fixture.context();
  const auto [width, height, depth] = image.region;
  // clCreateImage would leave out OpenCL 1.1.
  if (image.type.value == CL_MEM_OBJECT_IMAGE2D)
    return fixture.try_create(cl::CreateImage2D, context, flags, format, width, height, 0, pixels);
  if (image.type.value != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    return fixture.try_create(cl::CreateImage, context, flags, format,
                              description_of(fixture, image), pixels);
  }
  const auto buffer = fixture.create(cl::CreateBuffer, context, NAMED(CL_MEM_COPY_HOST_PTR),
                                     pixels.size_in_bytes(), pixels);
  const auto description = fixture.record<cl_image_desc>(
      {MEMBER(cl_image_desc, image_type, image.type), MEMBER(cl_image_desc, image_width, width),
       MEMBER(cl_image_desc, buffer, buffer)});
  return fixture.try_create(cl::CreateImage, context, NAMED(CL_MEM_READ_WRITE), format, description,
                            nullptr);
}

}  // namespace

void skip_above_claim(const Claims& claims, std::uint64_t amount, const char* property) {
  if (amount == 0 || amount <= claims.number(property)) return;
  Fixture::skip(text::format("the test needs a {} of {}, and the device claims {}", property,
                             amount, claims.number(property)));
}

SharedCopy::SharedCopy(Fixture& fixture, const DeviceMemory& original)
    : fixture_(fixture), original_(original) {
  const auto size =
      fixture.query<std::size_t>(cl::GetMemObjectInfo, original.whole, NAMED(CL_MEM_SIZE))[0];
  bytes_ = Host<char>(fixture.declare_array("bytes", element_type<cl_uchar>(), size, {}));
  fixture.call(cl::EnqueueReadBuffer, fixture.queue(), original.whole, NAMED(CL_TRUE), 0, size,
               bytes_, 0, nullptr, nullptr);
  shared_ = fixture.obtain<char>(size, cl::SVMAlloc, fixture.context(), NAMED(CL_MEM_READ_WRITE),
                                 size, 0);
  fixture.call(cl::EnqueueSVMMemcpy, fixture.queue(), NAMED(CL_TRUE), shared_, bytes_, size, 0,
               nullptr, nullptr);
}

SharedCopy::~SharedCopy() { fixture_.call(cl::SVMFree, fixture_.context(), shared_); }

SharedPointer SharedCopy::at(std::size_t offset) const {
  return {shared_.slice(original_.start + offset, 0)};
}

void SharedCopy::copy_back() const {
  fixture_.call(cl::EnqueueSVMMemcpy, fixture_.queue(), NAMED(CL_TRUE), bytes_, shared_,
                bytes_.size(), 0, nullptr, nullptr);
  fixture_.call(cl::EnqueueWriteBuffer, fixture_.queue(), original_.whole, NAMED(CL_TRUE), 0,
                bytes_.size(), bytes_, 0, nullptr, nullptr);
}

void KernelCall::finish() const {
  for (const auto& [index, copy] : copies) copy.copy_back();
}

Memory create_image(Fixture& fixture, const TestArgument& argument, TestArgument::Access access,
                    std::string_view start) {
  const auto& image = argument.image;
  const auto pixels = host_copy(fixture, "pixels", argument.data(), start);
  const auto format = fixture.record<cl_image_format>(
      {MEMBER(cl_image_format, image_channel_order, image.order),
       MEMBER(cl_image_format, image_channel_data_type, image.channel_type)});
  const auto created = try_image(fixture, image, image_flags(access), format, pixels);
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
                        const std::function<DeviceMemory(const TestArgument&)>& create) {
  skip_unless_it_fits(fixture.claims(), test);
  KernelCall call{kernel_of(fixture, program, test), {test.global, test.local, test.offset}};
  for (const auto& argument : test.arguments) {
    const auto owner = argument.kind == Kind::alias ? argument.same_as : argument.index;
    Memory memory = argument.kind == Kind::alias ? call.memories.at(owner) : Memory();
    if (argument.has_own_memory()) {
      const auto made = create(argument);
      memory = made.memory;
      if (test.is_entered_within(owner)) call.copies.try_emplace(owner, fixture, made);
    }
    call.memories.push_back(memory);
    if (const auto copy = call.copies.find(owner); copy != call.copies.end()) {
      call.arguments.emplace_back(copy->second.at(argument.offset));
    } else {
      call.arguments.push_back(memory ? memory : prepare(fixture, argument));
    }
  }
  return call;
}

}  // namespace clprobe::launch
