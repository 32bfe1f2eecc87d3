// What samplers make of coordinates, in each type of image.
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

Sampler new_sampler(Fixture& test, const Sampling& sampling) {
  return test.create(cl::CreateSampler, test.context(),
                     sampling.normalized ? NAMED(CL_TRUE) : NAMED(CL_FALSE), sampling.addressing,
                     sampling.linear ? NAMED(CL_FILTER_LINEAR) : NAMED(CL_FILTER_NEAREST));
}

// Puts the images, and whatever else its kernel takes, around the sampler, the points and the
// colours.
using Completion = std::function<void(Fixture&, const Shape&, std::vector<Argument>& arguments)>;

void with_one_image(Fixture& test, const Shape& shape, std::vector<Argument>& arguments) {
  arguments.emplace(arguments.begin(), image_of(test, shape, pixels_for(shape)));
}

// In the order of sample_newer's images.
constexpr std::array newer_shapes{line, lines, planes};

void with_newer_images(Fixture& test, const Shape& /*sampled*/, std::vector<Argument>& arguments) {
  for (auto shape = newer_shapes.rbegin(); shape != newer_shapes.rend(); ++shape) {
    with_one_image(test, *shape, arguments);
  }
  arguments.emplace_back(test.choice());
}

void sample_once(Fixture& test, const Kernel& kernel, const Shape& shape, const Sampling& sampling,
                 const Completion& complete) {
  // The specification fixes the precision only of unnormalised, unfiltered reads.
  if (sampling.linear || sampling.normalized) test.judge_as(Severity::hazard);
  const auto at = tabulate<cl_float>(4 * points, [&](std::size_t i) {
    const auto axis = i % 4;
    if (axis == 3) return 0.0;
    const bool is_scaled = sampling.normalized && axis < shape.dimensions;
    return point_in(shape, i / 4).at(axis) /
           static_cast<double>(is_scaled ? shape.extent[axis] : 1);
  });
  const auto colors = test.output<cl_float>(4 * points);
  std::vector<Argument> arguments{new_sampler(test, sampling), test.buffer(at), colors};
  complete(test, shape, arguments);
  test.run(kernel, {.global = points}, arguments);
  expect_colors(
      test, colors, sampling.linear ? 0x1p-5 : 0x1p-10,
      [&](std::size_t i) { return sampled(shape, sampling, point_in(shape, i / 4), i % 4); },
      [&](std::size_t i) {
        text::Strings coordinates;
        for (std::size_t axis = 0; axis < shape.dimensions + shape.is_array; ++axis) {
          coordinates.push_back(text::format("{:.3g}", at[i / 4 * 4 + axis]));
        }
        return text::format("component {} at ({})", i % 4, text::join(coordinates, ", "));
      });
}

std::function<void(Fixture&)> sampling_of(const Shape& shape,
                                          const std::vector<Sampling>& samplings,
                                          const Completion& complete = with_one_image) {
  return [=](Fixture& test) {
    const auto kernel = test.kernel();
    for (const auto& sampling : samplings) {
      test.in_case(text::format("a {} image, {}", shape.name, sampling.label()),
                   [&] { sample_once(test, kernel, shape, sampling, complete); });
    }
  };
}

void sample_opaque_border(Fixture& test) {
  const Format red{NAMED(CL_R), NAMED(CL_UNORM_INT8)};
  if (!is_listed(test, plane, red, NAMED(CL_MEM_READ_ONLY)))
    Fixture::skip("the device lists no CL_R");
  const auto pixels = test.host(ramp<cl_uchar>(plane.pixels(), 100), "pixels");
  const auto image =
      new_image(test, plane, {NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), pixels}, red);
  for (const auto* name : {"sample_by_integers", "sample_2d"}) {
    const auto kernel = test.kernel(name);
    const auto colors = test.output<cl_float>(4 * points);
    test.run(kernel, {.global = points},
             {image, new_sampler(test, {to_border}),
              test.buffer(std::vector<cl_float>(4 * points, -1.5F)), colors});
    expect_colors(
        test, colors, 0x1p-10, [](std::size_t i) { return i % 4 == 3 ? 1 : 0; },
        [](std::size_t i) { return text::format("component {} of a CL_R image's border", i % 4); });
  }
}

void without_sampler(Fixture& test, const Shape& shape, std::vector<Argument>& arguments) {
  arguments.erase(arguments.begin());
  with_one_image(test, shape, arguments);
}

void sample_both_ways(Fixture& test) {
  const auto program = test.program();
  test.in_case("the constant sampler", [&] {
    sample_once(test, test.kernel(program, "by_constant"), plane, {to_edge}, without_sampler);
  });
  test.in_case("the sampler argument", [&] {
    sample_once(test, test.kernel(program, "by_argument"), plane, {to_border}, with_one_image);
  });
}

void describe_sampler(Fixture& test) {
  const auto sampler = new_sampler(test, {repeat, true, true});
  for (const auto& [name, value] : {std::pair{NAMED(CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE},
                                    {NAMED(CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_REPEAT},
                                    {NAMED(CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR}}) {
    test.expect_all(test.query<cl_uint>(cl::GetSamplerInfo, sampler, name), value, name.name);
  }
}

constexpr auto addressing_rules = "addressing-and-filter-modes";
constexpr auto plain_sampler = "images.sampler.clamp-to-edge";

void add_samplers(Catalog& catalog) {
  const auto add = [&](const std::string& name, const char* summary,
                       const std::function<void(Fixture&)>& body,
                       const KernelSpec& kernel = shared_kernel("sample_2d"),
                       const char* after = plain_sampler, const char* trigger = "read_image*") {
    catalog.add({.id = "images.sampler." + name,
                 .summary = summary,
                 .spec = spec::c(addressing_rules),
                 .advice = "Work out the addresses and the filter in the kernel.",
                 .needs = {needs::images(), needs::opencl(1, 1)},
                 .after = {after},
                 .kernel = kernel,
                 .trigger = trigger},
                body);
  };
  // A sampler that the host makes may have any setting.
  constexpr auto linear = "CLK_FILTER_LINEAR sampler-argument";
  add("clamp-to-edge", "coordinates outside an image give its nearest edge",
      sampling_of(plane, {{to_edge}}), shared_kernel("sample_2d"), read_control);
  add("border", "CL_ADDRESS_CLAMP gives zeros outside an image", sampling_of(plane, {{to_border}}));
  add("opaque-border", "the border of an image without alpha is opaque", sample_opaque_border,
      shared_kernel("sample_2d", {"sample_by_integers"}), plain_sampler,
      "CLK_ADDRESS_CLAMP sampler-argument");
  add("integers", "integer coordinates are clamped too",
      sampling_of(plane, {{to_edge}, {to_border}}), shared_kernel("sample_by_integers"));
  add("normalized", "normalised coordinates are scaled by the image's size",
      sampling_of(plane, {{to_edge, true}, {to_border, true}}));
  add("repeat", "CL_ADDRESS_REPEAT tiles an image", sampling_of(plane, {{repeat, true}}));
  add("mirror", "CL_ADDRESS_MIRRORED_REPEAT flips every other tile",
      sampling_of(plane, {{mirror, true}}));
  add("linear", "the linear filter blends four pixels, or the border",
      sampling_of(plane, {{to_edge, false, true}, {to_border, false, true}}),
      shared_kernel("sample_2d"), plain_sampler, linear);
  add("linear-tiles", "the linear filter blends across the seams of tiles",
      sampling_of(plane, {{repeat, true, true}, {mirror, true, true}}), shared_kernel("sample_2d"),
      plain_sampler, linear);
  add("constant", "a sampler declared in the program has all its settings",
      sampling_of(plane, {{repeat, true, true}}), shared_kernel("sample_by_constant"),
      "images.sampler.linear-tiles");
  catalog.add({.id = "images.sampler.constant-first",
               .summary = "a kernel with a sampler argument may follow one with a constant sampler",
               .spec = spec::c("samplers"),
               .advice = "Put a kernel with a sampler argument first, or use one kind of sampler.",
               .needs = {needs::images(), needs::opencl(1, 1)},
               .after = {"images.sampler.integers"},
               .kernel = {kernels::images::two_samplers},
               .trigger = "sampler-argument"},
              sample_both_ways);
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
  const auto add = [&](const Shape& shape, const KernelSpec& kernel, const Completion& complete) {
    catalog.add(
        {.id = std::string("images.read-type.") + shape.name,
         .summary = text::format("kernels can sample {} images", shape.name),
         .spec = spec::c(addressing_rules),
         .advice = plain_images,
         .needs = needs_of(shape),
         .after = {plain_sampler},
         .kernel = kernel,
         .trigger = "image" + text::replace_all(shape.name, "-", "_") + "_t"},
        sampling_of(shape, {{to_edge}, {to_border}, {to_edge, false, true}, {repeat, true, true}},
                    complete));
  };
  for (const auto& shape : newer_shapes) {
    add(shape, shared_kernel("sample_newer", {shape.name}), with_newer_images);
  }
  add(volume, shared_kernel("sample_3d"), with_one_image);
}

}  // namespace clprobe::probes::images
