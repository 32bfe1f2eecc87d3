// Where kernels find pixels: samplers, coordinates, and the types of image.
#include <algorithm>
#include <cmath>

#include "images.hpp"
#include "kernels/images.hpp"

namespace clprobe::probes::images {
namespace {

struct Sampling {
  Named addressing;
  bool normalized = false;
  bool linear = false;

  std::string label() const {
    return text::format("{}, {}{}", addressing.name, linear ? "linear" : "nearest",
                        normalized ? ", normalised" : "");
  }
};

constexpr Named to_edge = NAMED(CL_ADDRESS_CLAMP_TO_EDGE);
constexpr Named to_border = NAMED(CL_ADDRESS_CLAMP);
constexpr Named repeat = NAMED(CL_ADDRESS_REPEAT);
constexpr Named mirror = NAMED(CL_ADDRESS_MIRRORED_REPEAT);

constexpr std::size_t points = 24;
using Point = std::array<double, 3>;

// Pixels whose components all differ widely from those of their neighbours.
std::vector<cl_uint> pixels_for(const Shape& shape) { return scattered<cl_uint>(shape.pixels()); }

double component_of(cl_uint pixel, std::size_t component) {
  return (pixel >> (8 * component) & 0xFFU) / 255.0;
}

// In pixels, inside the image and up to its own size around it, and never near a pixel's edge.
Point point_in(const Shape& shape, std::size_t index) {
  Point point{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto size = shape.extent.at(axis);
    const auto walk = index * (axis + 1) + index / 4 * axis;
    const auto whole = index % 3 == axis ? static_cast<double>(index / 3 * 5 % (3 * size)) - size
                                         : static_cast<double>(walk % size);
    point.at(axis) = whole + ((index + axis) % 2 == 0 ? 0.25 : 0.75);
  }
  return point;
}

// The pixel that an index stands for, or -1 for the border.
int addressed(int index, int size, Named addressing) {
  const auto wrapped = (index % (2 * size) + 2 * size) % (2 * size);
  if (addressing.value == CL_ADDRESS_REPEAT) return wrapped % size;
  if (addressing.value == CL_ADDRESS_MIRRORED_REPEAT) {
    return std::min(wrapped, 2 * size - 1 - wrapped);
  }
  if (addressing.value == CL_ADDRESS_CLAMP) return index < size ? std::max(index, -1) : -1;
  return std::clamp(index, 0, size - 1);
}

// Sums over the corners of the cell around the point.
double sampled(const Shape& shape, const Sampling& sampling, const Point& point,
               std::size_t component) {
  const auto pixels = pixels_for(shape);
  double sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    double weight = 1;
    std::array<int, 3> at{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto size = static_cast<int>(shape.extent.at(axis));
      const bool is_layer = axis >= shape.dimensions;
      const bool blends = sampling.linear && !is_layer;
      const auto position = is_layer ? std::round(point.at(axis)) : point.at(axis) - blends * 0.5;
      const auto fraction = blends ? position - std::floor(position) : 0;
      const auto step = static_cast<int>(corner >> axis & 1U);
      weight *= step == 1 ? fraction : 1 - fraction;
      at.at(axis) = addressed(static_cast<int>(std::floor(position)) + step, size,
                              is_layer ? to_edge : sampling.addressing);
    }
    if (*std::min_element(at.begin(), at.end()) < 0) continue;
    sum += weight * component_of(pixels[at[0] + shape.packed().offset(at[1], at[2])], component);
  }
  return sum;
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

Sampler new_sampler(Rig& rig, const Sampling& sampling) {
  return rig.create(cl::CreateSampler, rig.context(),
                    sampling.normalized ? NAMED(CL_TRUE) : NAMED(CL_FALSE), sampling.addressing,
                    sampling.linear ? NAMED(CL_FILTER_LINEAR) : NAMED(CL_FILTER_NEAREST));
}

void sample_once(Rig& rig, const Kernel& kernel, const Shape& shape, const Sampling& sampling) {
  // The specification fixes the precision only of unnormalised, unfiltered reads.
  if (sampling.linear || sampling.normalized) rig.judge_as(Severity::hazard);
  const auto at = tabulate<cl_float>(4 * points, [&](std::size_t i) {
    const auto axis = i % 4;
    if (axis == 3) return 0.0;
    const bool is_scaled = sampling.normalized && axis < shape.dimensions;
    return point_in(shape, i / 4).at(axis) /
           static_cast<double>(is_scaled ? shape.extent[axis] : 1);
  });
  const auto colors = rig.output<cl_float>(4 * points);
  rig.run(kernel, {.global = points},
          {image_of(rig, shape, pixels_for(shape)), new_sampler(rig, sampling), rig.buffer(at),
           colors});
  expect_colors(
      rig, colors, sampling.linear ? 0x1p-5 : 0x1p-10,
      [&](std::size_t i) { return sampled(shape, sampling, point_in(shape, i / 4), i % 4); },
      [&](std::size_t i) {
        text::Strings coordinates;
        for (std::size_t axis = 0; axis < shape.dimensions + shape.is_array; ++axis) {
          coordinates.push_back(text::format("{:.3g}", at[i / 4 * 4 + axis]));
        }
        return text::format("component {} at ({})", i % 4, text::join(coordinates, ", "));
      });
}

std::function<void(Rig&)> sampling_of(const Shape& shape, const std::vector<Sampling>& samplings) {
  return [=](Rig& rig) {
    const auto kernel = rig.kernel();
    for (const auto& sampling : samplings) {
      rig.in_case(text::format("a {} image, {}", shape.name, sampling.label()),
                  [&] { sample_once(rig, kernel, shape, sampling); });
    }
  };
}

void sample_opaque_border(Rig& rig) {
  const Format red{NAMED(CL_R), NAMED(CL_UNORM_INT8)};
  if (!is_listed(rig, plane, red, NAMED(CL_MEM_READ_ONLY))) Rig::skip("the device lists no CL_R");
  const auto pixels = rig.host(ramp<cl_uchar>(plane.pixels(), 100), "pixels");
  const auto image =
      new_image(rig, plane, {NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), pixels}, red);
  const auto colors = rig.output<cl_float>(4 * points);
  rig.run(rig.kernel(), {.global = points},
          {image, new_sampler(rig, {to_border}),
           rig.buffer(std::vector<cl_float>(4 * points, -1.5F)), colors});
  expect_colors(
      rig, colors, 0x1p-10, [](std::size_t i) { return i % 4 == 3 ? 1 : 0; },
      [](std::size_t i) { return text::format("component {} of a CL_R image's border", i % 4); });
}

void describe_sampler(Rig& rig) {
  const auto sampler = new_sampler(rig, {repeat, true, true});
  for (const auto& [name, value] : {std::pair{NAMED(CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE},
                                    {NAMED(CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_REPEAT},
                                    {NAMED(CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR}}) {
    rig.expect_all(rig.query<cl_uint>(cl::GetSamplerInfo, sampler, name), value, name.name);
  }
}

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

constexpr auto addressing_rules = "addressing-and-filter-modes";
constexpr auto plain_sampler = "images.sampler.clamp-to-edge";

void add_samplers(Catalog& catalog) {
  const auto add = [&](const std::string& name, const char* summary,
                       const std::function<void(Rig&)>& body, const char* kernel = "sample_2d",
                       const char* after = plain_sampler) {
    catalog.add({.id = "images.sampler." + name,
                 .summary = summary,
                 .spec = spec::c(addressing_rules),
                 .advice = "Work out the addresses and the filter in the kernel.",
                 .needs = {needs::images(), needs::opencl(1, 1)},
                 .after = {after},
                 .kernel = {kernels::images::planes, kernel}},
                body);
  };
  add("clamp-to-edge", "coordinates outside an image give its nearest edge",
      sampling_of(plane, {{to_edge}}), "sample_2d", read_control);
  add("border", "CL_ADDRESS_CLAMP gives zeros outside an image", sampling_of(plane, {{to_border}}));
  add("opaque-border", "the border of an image without alpha is opaque", sample_opaque_border);
  add("integers", "integer coordinates are clamped too",
      sampling_of(plane, {{to_edge}, {to_border}}), "sample_by_integers");
  add("normalized", "normalised coordinates are scaled by the image's size",
      sampling_of(plane, {{to_edge, true}, {to_border, true}}));
  add("repeat", "CL_ADDRESS_REPEAT tiles an image", sampling_of(plane, {{repeat, true}}));
  add("mirror", "CL_ADDRESS_MIRRORED_REPEAT flips every other tile",
      sampling_of(plane, {{mirror, true}}));
  add("linear", "the linear filter blends four pixels, or the border",
      sampling_of(plane, {{to_edge, false, true}, {to_border, false, true}}));
  add("linear-tiles", "the linear filter blends across the seams of tiles",
      sampling_of(plane, {{repeat, true, true}, {mirror, true, true}}));
  add("constant", "a sampler declared in the program has all its settings",
      sampling_of(plane, {{repeat, true, true}}), "sample_by_constant",
      "images.sampler.linear-tiles");
  catalog.add({.id = "images.sampler.info",
               .summary = "a sampler reports its settings",
               .spec = spec::api("clGetSamplerInfo"),
               .advice = "Remember how you created the sampler.",
               .needs = {needs::images()}},
              describe_sampler);
}

}  // namespace

void add_sampling(Catalog& catalog) {
  add_samplers(catalog);
  const auto add = [&](const std::string& id, const std::string& summary, const char* anchor,
                       const std::vector<Need>& needed, const char* after, const KernelSpec& kernel,
                       const std::function<void(Rig&)>& body) {
    catalog.add({.id = "images." + id,
                 .summary = summary,
                 .spec = spec::c(anchor),
                 .advice = "Use plain 2D images with a sampler, or a buffer.",
                 .needs = needed,
                 .after = {after},
                 .kernel = kernel},
                body);
  };
  const Source shapes(kernels::images::shapes);
  for (const auto& shape : {line, lines, planes, volume}) {
    const std::string name = shape.name;
    const auto suffix = text::replace_all(name, "-", "_");
    auto needed = needs_of(shape);
    add("read-type." + name, "kernels can sample " + name + " images", addressing_rules, needed,
        plain_sampler, {shapes, "sample_" + suffix},
        sampling_of(shape, {{to_edge}, {to_border}, {to_edge, false, true}, {repeat, true, true}}));
    if (shape.dimensions == 3) needed.push_back(needs::extension("cl_khr_3d_image_writes"));
    add("write-type." + name, "kernels can write to " + name + " images",
        "built-in-image-write-functions", needed, write_control, {shapes, "paint_" + suffix},
        [shape](Rig& rig) { paint(rig, shape); });
  }
  constexpr auto unsampled = "built-in-image-sampler-less-read-functions";
  constexpr auto queries = "built-in-image-query-functions";
  add("without-sampler", "pixels can be read without a sampler", unsampled, needs_of(line),
      read_control, {shapes, "fetch_2d"},
      [](Rig& rig) { fetch(rig, plane, image_of(rig, plane, pixels_for(plane))); });
  add("over-buffer", "a 1D image over a buffer shows later writes to the buffer", unsampled,
      needs_of(line), "images.without-sampler", {shapes, "fetch_buffer"}, fetch_from_buffer);
  add("query.2d", "a kernel can ask for an image's size and format", queries, needs_of(plane),
      read_control, {kernels::images::planes, "measure_2d"}, measure_plane);
  add("query.others", "a kernel can ask for the sizes of arrays and 3D images", queries,
      {needs_of(volume).back(), needs::images(), needs::opencl(1, 2)}, "images.query.2d",
      {shapes, "measure_others"}, measure_others);
  add("in-place", "a kernel can read what it wrote to a read_write image",
      "reading-and-writing-to-the-same-image-in-a-kernel",
      {needs::images(), needs::feature("__opencl_c_read_write_images")}, write_control,
      {.source = kernels::images::in_place, .name = "invert", .newest_standard = true},
      invert_in_place);
}

}  // namespace clprobe::probes::images
