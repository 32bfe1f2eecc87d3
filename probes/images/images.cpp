#include "images.hpp"

#include <algorithm>

#include "battery.hpp"
#include "kernels/images.hpp"

namespace clprobe::probes::images {

std::vector<Need> needs_of(const Shape& shape) {
  if (shape.is_array || shape.dimensions == 1) return {needs::images(), needs::opencl(1, 2)};
  if (shape.dimensions == 2) return {needs::images()};
  return {needs::images(), {"3D images", [](const Claims& claims) {
                              return claims.number("CL_DEVICE_IMAGE3D_MAX_DEPTH") > 0;
                            }}};
}

bool is_listed(Rig& rig, const Shape& shape, const Format& format, Named access) {
  const auto count = rig.single<cl_uint>("count");
  rig.call(cl::GetSupportedImageFormats, rig.context(), access, shape.type, 0, nullptr, count);
  if (count[0] == 0) return false;
  const auto listed = rig.poisoned<cl_image_format>(std::min<cl_uint>(count[0], 4096), "formats");
  rig.call(cl::GetSupportedImageFormats, rig.context(), access, shape.type, listed.size(), listed,
           nullptr);
  return std::any_of(listed.begin(), listed.end(), [&](const cl_image_format& each) {
    return each.image_channel_order == format.order.value &&
           each.image_channel_data_type == format.type.value;
  });
}

Memory new_image(Rig& rig, const Shape& shape, const Contents& contents, const Format& format) {
  const auto pixel = steps::image_format(rig, format.order, format.type);
  const auto& size = shape.extent;
  if (rig.claims().api_version() < version(1, 2)) {
    if (shape.dimensions == 2) {
      return rig.create(cl::CreateImage2D, rig.context(), contents.flags, pixel, size[0], size[1],
                        contents.row_pitch, contents.host);
    }
    return rig.create(cl::CreateImage3D, rig.context(), contents.flags, pixel, size[0], size[1],
                      size[2], contents.row_pitch, contents.slice_pitch, contents.host);
  }
  std::vector members{MEMBER(cl_image_desc, image_type, shape.type),
                      MEMBER(cl_image_desc, image_width, size[0])};
  const auto add_if = [&](bool applies, const Member& member) {
    if (applies) members.push_back(member);
  };
  add_if(shape.dimensions > 1, MEMBER(cl_image_desc, image_height, size[1]));
  add_if(shape.dimensions > 2, MEMBER(cl_image_desc, image_depth, size[2]));
  add_if(shape.is_array, MEMBER(cl_image_desc, image_array_size, size.at(shape.dimensions % 3)));
  add_if(contents.row_pitch > 0, MEMBER(cl_image_desc, image_row_pitch, contents.row_pitch));
  add_if(contents.slice_pitch > 0, MEMBER(cl_image_desc, image_slice_pitch, contents.slice_pitch));
  return rig.create(cl::CreateImage, rig.context(), contents.flags, pixel,
                    rig.record<cl_image_desc>(members), contents.host);
}

Memory image_of(Rig& rig, const Shape& shape, const std::vector<cl_uint>& pixels) {
  if (!is_listed(rig, shape, {}, NAMED(CL_MEM_READ_ONLY))) {
    Rig::skip(
        text::format("the device lists no {} images of CL_RGBA and CL_UNORM_INT8", shape.name));
  }
  return new_image(rig, shape,
                   {NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), rig.host(pixels, "pixels")});
}

void read_image(Rig& rig, const Memory& image, const Shape& shape, const Span& to) {
  rig.call(cl::EnqueueReadImage, rig.queue(), image, steps::blocking, steps::triple(rig, {}),
           steps::triple(rig, shape.extent), 0, 0, Host<char>(to, 0, to.size()), 0, nullptr,
           nullptr);
}

void expect_pixels(Rig& rig, const Memory& image, const Shape& shape,
                   const std::vector<cl_uint>& pixels) {
  const auto actual = rig.poisoned<cl_uint>(shape.pixels());
  read_image(rig, image, shape, actual);
  rig.expect_equal(actual, pixels, "pixel");
}

std::vector<cl_uint> pixels_for(const Shape& shape) { return scattered<cl_uint>(shape.pixels()); }

double component_of(cl_uint pixel, std::size_t component) {
  return (pixel >> (8 * component) & 0xFFU) / 255.0;
}

void expect_colors(Rig& rig, const Buffer<cl_float>& colors, double slack,
                   const std::function<double(std::size_t)>& expected, const Subject& subject) {
  std::vector<AnyOf<cl_float>> allowed;
  for (std::size_t i = 0; i < colors.count; ++i) {
    const auto color = expected(i);
    allowed.push_back({{static_cast<float>(color - slack), static_cast<float>(color + slack)}});
  }
  rig.expect_within(rig.read(colors), allowed, subject);
}

KernelSpec shared_kernel(std::string name, text::Strings parts) {
  // In this order, which keeps clear of what images.sampler.constant-first looks for.
  static const auto source = Source::joined(
      "images/shared",
      {kernels::images::sampling, kernels::images::coordinates, kernels::images::pixels});
  return {source, std::move(name), std::move(parts)};
}

std::string component_name(std::size_t index) {
  return text::format("the {} of pixel {}",
                      std::array{"red", "green", "blue", "alpha"}.at(index % 4), index / 4);
}

}  // namespace clprobe::probes::images

void clprobe::probes::add_images(Catalog& catalog) {
  images::add_host_access(catalog);
  images::add_formats(catalog);
  images::add_sampling(catalog);
  images::add_coordinates(catalog);
}
