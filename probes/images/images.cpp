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

bool is_listed(Fixture& test, const Shape& shape, const Format& format, Named access) {
  const auto count = test.single<cl_uint>("count");
  test.call(cl::GetSupportedImageFormats, test.context(), access, shape.type, 0, nullptr, count);
  if (count[0] == 0) return false;
  const auto listed = test.poisoned<cl_image_format>(std::min<cl_uint>(count[0], 4096), "formats");
  test.call(cl::GetSupportedImageFormats, test.context(), access, shape.type, listed.size(), listed,
            nullptr);
  return std::any_of(listed.begin(), listed.end(), [&](const cl_image_format& each) {
    return each.image_channel_order == format.order.value &&
           each.image_channel_data_type == format.type.value;
  });
}

Memory new_image(Fixture& test, const Shape& shape, const Contents& contents,
                 const Format& format) {
  const auto pixel = steps::image_format(test, format.order, format.type);
  const auto& size = shape.extent;
  if (test.claims().api_version() < version(1, 2)) {
    if (shape.dimensions == 2) {
      return test.create(cl::CreateImage2D, test.context(), contents.flags, pixel, size[0], size[1],
                         contents.row_pitch, contents.host);
    }
    return test.create(cl::CreateImage3D, test.context(), contents.flags, pixel, size[0], size[1],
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
  return test.create(cl::CreateImage, test.context(), contents.flags, pixel,
                     test.record<cl_image_desc>(members), contents.host);
}

Memory image_of(Fixture& test, const Shape& shape, const std::vector<cl_uint>& pixels) {
  if (!is_listed(test, shape, {}, NAMED(CL_MEM_READ_ONLY))) {
    Fixture::skip(
        text::format("the device lists no {} images of CL_RGBA and CL_UNORM_INT8", shape.name));
  }
  return new_image(test, shape,
                   {NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), test.host(pixels, "pixels")});
}

void read_image(Fixture& test, const Memory& image, const Shape& shape, const Span& to) {
  test.call(cl::EnqueueReadImage, test.queue(), image, steps::blocking, steps::triple(test, {}),
            steps::triple(test, shape.extent), 0, 0, Host<char>(to, 0, to.size()), 0, nullptr,
            nullptr);
}

void expect_pixels(Fixture& test, const Memory& image, const Shape& shape,
                   const std::vector<cl_uint>& pixels) {
  const auto actual = test.poisoned<cl_uint>(shape.pixels());
  read_image(test, image, shape, actual);
  test.expect_equal(actual, pixels, "pixel");
}

std::vector<cl_uint> pixels_for(const Shape& shape) { return scattered<cl_uint>(shape.pixels()); }

double component_of(cl_uint pixel, std::size_t component) {
  return (pixel >> (8 * component) & 0xFFU) / 255.0;
}

void expect_colors(Fixture& test, const Buffer<cl_float>& colors, double slack,
                   const std::function<double(std::size_t)>& expected, const Subject& subject) {
  std::vector<AnyOf<cl_float>> allowed;
  for (std::size_t i = 0; i < colors.count; ++i) {
    const auto color = expected(i);
    allowed.push_back({{static_cast<float>(color - slack), static_cast<float>(color + slack)}});
  }
  test.expect_within(test.read(colors), allowed, subject);
}

double slack_below_a_step(const Fixture& test) {
  return test.claims().is_embedded() ? 0.25 : -0.25;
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
