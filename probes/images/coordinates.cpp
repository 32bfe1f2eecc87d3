// What kernels do with images without a sampler: writing, fetching and asking for sizes.
#include <algorithm>

#include "images.hpp"
#include "kernels/images.hpp"

namespace clprobe::probes::images {
namespace {

// The coordinates of every pixel, as int4.
Buffer<cl_int> every_pixel(Rig& rig, const Shape& shape) {
  return rig.buffer(tabulate<cl_int>(4 * shape.pixels(), [&](std::size_t i) {
    const auto pixel = i / 4;
    const auto& size = shape.extent;
    return std::array<std::size_t, 4>{pixel % size[0], pixel / size[0] % size[1],
                                      pixel / size[0] / size[1], 0}
        .at(i % 4);
  }));
}

void paint(Rig& rig, const Shape& shape) {
  constexpr Named access = NAMED(CL_MEM_WRITE_ONLY);
  if (!is_listed(rig, shape, {}, access)) Rig::skip("the device lists no such writable image");
  const auto pixels = pixels_for(shape);
  const auto colors = tabulate<cl_float>(4 * pixels.size(), [&](std::size_t i) {
    return std::min(component_of(pixels[i / 4], i % 4) + 0.25 / 255, 1.0);
  });
  const auto image = new_image(rig, shape, {access});
  rig.run(rig.kernel(), {.global = pixels.size()},
          {image, every_pixel(rig, shape), rig.buffer(colors)});
  rig.in_case(text::format("writing a {} image", shape.name),
              [&] { expect_pixels(rig, image, shape, pixels); });
}

void fetch(Rig& rig, const Shape& shape, const Memory& image) {
  const auto pixels = pixels_for(shape);
  const auto colors = rig.output<cl_float>(4 * pixels.size());
  rig.run(rig.kernel(), {.global = pixels.size()}, {image, every_pixel(rig, shape), colors});
  expect_colors(
      rig, colors, 0x1p-10, [&](std::size_t i) { return component_of(pixels[i / 4], i % 4); },
      component_name);
}

void fetch_from_buffer(Rig& rig) {
  constexpr Shape shape{"1d-buffer", NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER), line.extent, 1};
  constexpr Named access = NAMED(CL_MEM_READ_ONLY);
  if (!is_listed(rig, shape, {}, access)) Rig::skip("the device lists no such image");
  const auto buffer = rig.output<cl_uint>(shape.pixels());
  const auto description = rig.record<cl_image_desc>(
      {MEMBER(cl_image_desc, image_type, shape.type),
       MEMBER(cl_image_desc, image_width, shape.pixels()), MEMBER(cl_image_desc, buffer, buffer)});
  const auto image =
      rig.create(cl::CreateImage, rig.context(), access,
                 steps::image_format(rig, Format().order, Format().type), description, nullptr);
  rig.call(cl::EnqueueWriteBuffer, rig.queue(), buffer, steps::blocking, 0, 4 * shape.pixels(),
           rig.host(pixels_for(shape)), 0, nullptr, nullptr);
  rig.call(cl::Finish, rig.queue());
  fetch(rig, shape, image);
}

void invert_in_place(Rig& rig) {
  auto pixels = pixels_for(plane);
  const auto image = new_image(
      rig, plane, {NAMED(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR), rig.host(pixels, "pixels")});
  rig.run(rig.kernel(), {.global = pixels.size()}, {image, every_pixel(rig, plane)});
  for (auto& pixel : pixels) pixel = ~pixel;
  expect_pixels(rig, image, plane, pixels);
}

void measure(Rig& rig, const std::vector<Shape>& shapes, const std::vector<cl_int>& expected,
             const std::vector<const char*>& names) {
  std::vector<Argument> arguments;
  for (const auto& shape : shapes) arguments.emplace_back(image_of(rig, shape, pixels_for(shape)));
  const auto out = rig.output<cl_int>(expected.size());
  arguments.emplace_back(out);
  rig.run(rig.kernel(), {.global = 1}, arguments);
  rig.expect_equal(rig.read(out), expected, [&](std::size_t i) { return names[i]; });
}

void measure_plane(Rig& rig) {
  measure(
      rig, {plane}, {4, 3, 3, 1, 1},
      {"get_image_width", "get_image_height", "get_image_dim().y",
       "get_image_channel_order() == CLK_RGBA", "get_image_channel_data_type() == CLK_UNORM_INT8"});
}

void measure_others(Rig& rig) {
  measure(rig, {lines, planes, volume}, {4, 3, 3, 2, 2, 3},
          {"get_image_width of a 1D array", "get_image_array_size of a 1D array",
           "get_image_height of a 2D array", "get_image_array_size of a 2D array",
           "get_image_depth", "get_image_dim().y of a 3D image"});
}

}  // namespace

void add_coordinates(Catalog& catalog) {
  const auto add = [&](const std::string& id, const std::string& summary, const char* anchor,
                       const std::vector<Need>& needed, const char* after, const KernelSpec& kernel,
                       const std::function<void(Rig&)>& body) {
    catalog.add({.id = "images." + id,
                 .summary = summary,
                 .spec = spec::c(anchor),
                 .advice = plain_images,
                 .needs = needed,
                 .after = {after},
                 .kernel = kernel},
                body);
  };
  for (const auto& shape : {line, lines, planes, volume}) {
    const std::string name = shape.name;
    auto needed = needs_of(shape);
    if (shape.dimensions == 3) needed.push_back(needs::extension("cl_khr_3d_image_writes"));
    add("write-type." + name, "kernels can write to " + name + " images",
        "built-in-image-write-functions", needed, write_control,
        shared_kernel("paint_" + text::replace_all(name, "-", "_")),
        [shape](Rig& rig) { paint(rig, shape); });
  }
  constexpr auto unsampled = "built-in-image-sampler-less-read-functions";
  constexpr auto queries = "built-in-image-query-functions";
  add("without-sampler", "pixels can be read without a sampler", unsampled, needs_of(line),
      read_control, shared_kernel("fetch_2d"),
      [](Rig& rig) { fetch(rig, plane, image_of(rig, plane, pixels_for(plane))); });
  add("over-buffer", "a 1D image over a buffer shows later writes to the buffer", unsampled,
      needs_of(line), "images.without-sampler", shared_kernel("fetch_buffer"), fetch_from_buffer);
  add("query.2d", "a kernel can ask for an image's size and format", queries, needs_of(plane),
      read_control, shared_kernel("measure_2d"), measure_plane);
  add("query.others", "a kernel can ask for the sizes of arrays and 3D images", queries,
      {needs_of(volume).back(), needs::images(), needs::opencl(1, 2)}, "images.query.2d",
      shared_kernel("measure_others"), measure_others);
  add("in-place", "a kernel can read what it wrote to a read_write image",
      "reading-and-writing-to-the-same-image-in-a-kernel",
      {needs::images(), needs::feature("__opencl_c_read_write_images")}, write_control,
      {.source = kernels::images::in_place, .name = "invert", .newest_standard = true},
      invert_in_place);
}

}  // namespace clprobe::probes::images
