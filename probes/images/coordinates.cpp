// What kernels do with images without a sampler: writing, fetching and asking for sizes.
#include <algorithm>

#include "images.hpp"
#include "kernels/images.hpp"

namespace clprobe::probes::images {
namespace {

// The coordinates of every pixel, as int4.
Buffer<cl_int> every_pixel(Fixture& test, const Shape& shape) {
  return test.buffer(tabulate<cl_int>(4 * shape.pixels(), [&](std::size_t i) {
    const auto pixel = i / 4;
    const auto& size = shape.extent;
    return std::array<std::size_t, 4>{pixel % size[0], pixel / size[0] % size[1],
                                      pixel / size[0] / size[1], 0}
        .at(i % 4);
  }));
}

Need plane_array_writes() {
  return needs::either({"the full profile", std::not_fn(&Claims::is_embedded)},
                       needs::extension("cles_khr_2d_image_array_writes"));
}

void paint(Fixture& test, const Shape& shape) {
  constexpr Named access = NAMED(CL_MEM_WRITE_ONLY);
  if (!is_listed(test, shape, {}, access)) Fixture::skip("the device lists no such writable image");
  const auto pixels = pixels_for(shape);
  const auto colors = tabulate<cl_float>(4 * pixels.size(), [&](std::size_t i) {
    return std::min(component_of(pixels[i / 4], i % 4) + 0.25 / 255, 1.0);
  });
  const auto image = new_image(test, shape, {access});
  test.run(test.kernel(), {.global = pixels.size()},
           {image, every_pixel(test, shape), test.buffer(colors)});
  test.in_case(text::format("writing a {} image", shape.name),
               [&] { expect_pixels(test, image, shape, pixels); });
}

void fetch(Fixture& test, const Shape& shape, const Memory& image) {
  const auto pixels = pixels_for(shape);
  const auto colors = test.output<cl_float>(4 * pixels.size());
  test.run(test.kernel(), {.global = pixels.size()}, {image, every_pixel(test, shape), colors});
  expect_colors(
      test, colors, 0x1p-10, [&](std::size_t i) { return component_of(pixels[i / 4], i % 4); },
      component_name);
}

void fetch_from_buffer(Fixture& test) {
  constexpr Shape shape{"1d-buffer", NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER), line.extent, 1};
  constexpr Named access = NAMED(CL_MEM_READ_ONLY);
  if (!is_listed(test, shape, {}, access)) Fixture::skip("the device lists no such image");
  const auto buffer = test.output<cl_uint>(shape.pixels());
  const auto description = test.record<cl_image_desc>(
      {MEMBER(cl_image_desc, image_type, shape.type),
       MEMBER(cl_image_desc, image_width, shape.pixels()), MEMBER(cl_image_desc, buffer, buffer)});
  const auto image =
      test.create(cl::CreateImage, test.context(), access,
                  steps::image_format(test, Format().order, Format().type), description, nullptr);
  test.call(cl::EnqueueWriteBuffer, test.queue(), buffer, steps::blocking, 0, 4 * shape.pixels(),
            test.host(pixels_for(shape)), 0, nullptr, nullptr);
  test.call(cl::Finish, test.queue());
  fetch(test, shape, image);
}

void invert_in_place(Fixture& test) {
  auto pixels = pixels_for(plane);
  const auto image = new_image(
      test, plane, {NAMED(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR), test.host(pixels, "pixels")});
  test.run(test.kernel(), {.global = pixels.size()}, {image, every_pixel(test, plane)});
  for (auto& pixel : pixels) pixel = ~pixel;
  expect_pixels(test, image, plane, pixels);
}

void measure(Fixture& test, const std::vector<Shape>& shapes, const std::vector<cl_int>& expected,
             const std::vector<const char*>& names) {
  std::vector<Argument> arguments;
  for (const auto& shape : shapes) arguments.emplace_back(image_of(test, shape, pixels_for(shape)));
  const auto out = test.output<cl_int>(expected.size());
  arguments.emplace_back(out);
  test.run(test.kernel(), {.global = 1}, arguments);
  test.expect_equal(test.read(out), expected, [&](std::size_t i) { return names[i]; });
}

void measure_plane(Fixture& test) {
  measure(
      test, {plane}, {4, 3, 3, 1, 1},
      {"get_image_width", "get_image_height", "get_image_dim().y",
       "get_image_channel_order() == CLK_RGBA", "get_image_channel_data_type() == CLK_UNORM_INT8"});
}

void measure_others(Fixture& test) {
  measure(test, {lines, planes, volume}, {4, 3, 3, 2, 2, 3},
          {"get_image_width of a 1D array", "get_image_array_size of a 1D array",
           "get_image_height of a 2D array", "get_image_array_size of a 2D array",
           "get_image_depth", "get_image_dim().y of a 3D image"});
}

}  // namespace

void add_coordinates(Catalog& catalog) {
  const auto add = [&](const std::string& id, const std::string& summary, const char* anchor,
                       const std::vector<Need>& needed, const char* after, const KernelSpec& kernel,
                       const std::function<void(Fixture&)>& body) {
    catalog.add({.id = "images." + id,
                 .summary = summary,
                 .spec = spec::c(anchor),
                 .advice = plain_images,
                 .needs = needed,
                 .after = {after},
                 .kernel = kernel,
                 .trigger = "get_image_*( > image1d_buffer_t > image1d_t > image1d_array_t > "
                            "image2d_array_t > image3d_t > read_image*"},
                body);
  };
  for (const auto& shape : {line, lines, planes, volume}) {
    const std::string name = shape.name;
    auto needed = needs_of(shape);
    if (shape.dimensions == 3) needed.push_back(needs::extension("cl_khr_3d_image_writes"));
    if (shape.dimensions == 2) needed.push_back(plane_array_writes());
    add("write-type." + name, "kernels can write to " + name + " images",
        "built-in-image-write-functions", needed, write_control,
        shared_kernel("paint_" + text::replace_all(name, "-", "_")),
        [shape](Fixture& test) { paint(test, shape); });
  }
  constexpr auto unsampled = "built-in-image-sampler-less-read-functions";
  constexpr auto queries = "built-in-image-query-functions";
  add("without-sampler", "pixels can be read without a sampler", unsampled, needs_of(line),
      read_control, shared_kernel("fetch_2d"),
      [](Fixture& test) { fetch(test, plane, image_of(test, plane, pixels_for(plane))); });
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
