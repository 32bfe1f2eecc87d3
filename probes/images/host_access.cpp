// What the host does with images, tried on every type of image. A pixel is one word here.
#include <algorithm>

#include "images.hpp"

namespace clprobe::probes::images {
namespace {

using steps::blocking;
using steps::copy_box;
using steps::Placement;
using steps::triple;

constexpr std::size_t pixel_bytes = sizeof(cl_uint);

// An image, the host's idea of its pixels, and a box in it that leaves some out along each axis.
struct Picture {
  Picture(Fixture& test, const Shape& shape, std::uint64_t seed = 1)
      : pixels(scattered<cl_uint>(shape.pixels(), seed)), image(image_of(test, shape, pixels)) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      origin.at(axis) = shape.extent.at(axis) > 1 ? 1 : 0;
      region.at(axis) = shape.extent.at(axis) - origin.at(axis);
    }
    box = shape.packed(origin);
    packed_box = {{}, region[0], region[0] * region[1]};
  }

  std::vector<cl_uint> pixels;
  Memory image;
  Triple origin{};
  Triple region{};
  Placement box{};
  Placement packed_box{};
};

// Host memory with room to spare after each row and each slice.
constexpr Placement spaced{{}, 8, 32};
constexpr std::size_t spaced_size = 64;
constexpr std::size_t spaced_row_bytes = spaced.row_pitch * pixel_bytes;

// The rows of a 1D array are its slices.
std::size_t spaced_slice_bytes(const Shape& shape) {
  if (shape.is_array && shape.dimensions == 1) return spaced_row_bytes;
  return shape.extent[2] > 1 ? spaced.slice_pitch * pixel_bytes : 0;
}

void read_whole(Fixture& test, const Shape& shape) {
  const Picture picture(test, shape);
  expect_pixels(test, picture.image, shape, picture.pixels);
}

template <class Function>
void transfer_spaced(Fixture& test, Function function, const Shape& shape, const Picture& picture,
                     const Host<cl_uint>& host) {
  test.call(function, test.queue(), picture.image, blocking, triple(test, picture.origin),
            triple(test, picture.region), spaced_row_bytes, spaced_slice_bytes(shape), host, 0,
            nullptr, nullptr);
}

void read_spaced(Fixture& test, const Shape& shape) {
  const Picture picture(test, shape);
  auto expected = ramp<cl_uint>(spaced_size);
  const auto to = test.host(expected, "output");
  transfer_spaced(test, cl::EnqueueReadImage, shape, picture, to);
  copy_box(picture.pixels.data(), picture.box, expected.data(), spaced, picture.region);
  test.expect_equal(to, expected, "the host's word");
}

void write_spaced(Fixture& test, const Shape& shape) {
  Picture picture(test, shape);
  const auto from = test.host(ramp<cl_uint>(spaced_size));
  transfer_spaced(test, cl::EnqueueWriteImage, shape, picture, from);
  copy_box(from.begin(), spaced, picture.pixels.data(), picture.box, picture.region);
  expect_pixels(test, picture.image, shape, picture.pixels);
}

void create_spaced(Fixture& test, const Shape& shape, Named flags) {
  Picture picture(test, shape);
  const auto from = test.host(ramp<cl_uint>(spaced_size));
  const auto image =
      new_image(test, shape, {flags, from, spaced_row_bytes, spaced_slice_bytes(shape)});
  copy_box(from.begin(), spaced, picture.pixels.data(), shape.packed(), shape.extent);
  expect_pixels(test, image, shape, picture.pixels);
}

void copy_between_images(Fixture& test, const Shape& shape) {
  const Picture from(test, shape, 2);
  Picture to(test, shape);
  test.call(cl::EnqueueCopyImage, test.queue(), from.image, to.image, triple(test, from.origin),
            triple(test, {}), triple(test, from.region), 0, nullptr, nullptr);
  copy_box(from.pixels.data(), from.box, to.pixels.data(), shape.packed(), from.region);
  expect_pixels(test, to.image, shape, to.pixels);
}

void copy_to_buffer(Fixture& test, const Shape& shape) {
  const Picture picture(test, shape);
  auto expected = ramp<cl_uint>(shape.pixels() + 2);
  const auto buffer = test.buffer(expected);
  test.call(cl::EnqueueCopyImageToBuffer, test.queue(), picture.image, buffer,
            triple(test, picture.origin), triple(test, picture.region), 2 * pixel_bytes, 0, nullptr,
            nullptr);
  copy_box(picture.pixels.data(), picture.box, &expected[2], picture.packed_box, picture.region);
  test.expect_equal(test.read(buffer), expected, "the buffer's word");
}

void copy_from_buffer(Fixture& test, const Shape& shape) {
  Picture picture(test, shape);
  const auto words = ramp<cl_uint>(shape.pixels() + 2);
  test.call(cl::EnqueueCopyBufferToImage, test.queue(), test.buffer(words), picture.image,
            2 * pixel_bytes, triple(test, picture.origin), triple(test, picture.region), 0, nullptr,
            nullptr);
  copy_box(&words[2], picture.packed_box, picture.pixels.data(), picture.box, picture.region);
  expect_pixels(test, picture.image, shape, picture.pixels);
}

void fill_box(Fixture& test, const Shape& shape) {
  Picture picture(test, shape);
  const auto color = test.host<cl_float>(
      {16.25F / 255, static_cast<float>(32 + slack_below_a_step(test)) / 255, 1, 0}, "color");
  test.call(cl::EnqueueFillImage, test.queue(), picture.image, color, triple(test, picture.origin),
            triple(test, picture.region), 0, nullptr, nullptr);
  const std::vector<cl_uint> filled(shape.pixels(), 0x00FF2010);
  copy_box(filled.data(), picture.box, picture.pixels.data(), picture.box, picture.region);
  expect_pixels(test, picture.image, shape, picture.pixels);
}

void map_box(Fixture& test, const Shape& shape) {
  constexpr std::size_t most_words = std::size_t{1} << 24U;
  Picture picture(test, shape);
  const auto row_pitch = test.size_variable();
  const auto slice_pitch = test.size_variable();
  const auto mapped = test.obtain<cl_uint>(
      most_words, cl::EnqueueMapImage, test.queue(), picture.image, blocking,
      NAMED(CL_MAP_READ | CL_MAP_WRITE), triple(test, picture.origin), triple(test, picture.region),
      row_pitch, slice_pitch, 0, nullptr, nullptr);
  const auto& region = picture.region;
  const auto& row_step = shape.is_array && shape.dimensions == 1 ? slice_pitch : row_pitch;
  if (region[1] > 1) {
    test.expect_between(row_step, region[0] * pixel_bytes, most_words, "the pitch between rows");
  }
  const Placement layout{{}, row_step[0] / pixel_bytes, slice_pitch[0] / pixel_bytes};
  for (std::size_t z = 0; z < region[2]; ++z) {
    for (std::size_t y = 0; y < region[1]; ++y) {
      const auto row = mapped.slice(layout.offset(y, z), region[0]);
      auto* model = &picture.pixels.at(picture.box.offset(y, z));
      test.expect_equal(row, {model, model + region[0]}, text::format("mapped row {}, pixel", y));
      *model = static_cast<cl_uint>(10 * z + y);
      test.store(row, {*model});
    }
  }
  test.call(cl::EnqueueUnmapMemObject, test.queue(), picture.image, mapped, 0, nullptr, nullptr);
  expect_pixels(test, picture.image, shape, picture.pixels);
}

void describe(Fixture& test, const Shape& shape) {
  const Picture picture(test, shape);
  const auto expect_size = [&](Named name, std::size_t expected) {
    test.expect_all(test.query<std::size_t>(cl::GetImageInfo, picture.image, name), expected,
                    name.name);
  };
  test.expect_all(
      test.query<cl_mem_object_type>(cl::GetMemObjectInfo, picture.image, NAMED(CL_MEM_TYPE)),
      static_cast<cl_mem_object_type>(shape.type.value), "CL_MEM_TYPE");
  expect_size(NAMED(CL_IMAGE_ELEMENT_SIZE), pixel_bytes);
  expect_size(NAMED(CL_IMAGE_WIDTH), shape.extent[0]);
  expect_size(NAMED(CL_IMAGE_HEIGHT), shape.dimensions > 1 ? shape.extent[1] : 0);
  expect_size(NAMED(CL_IMAGE_DEPTH), shape.dimensions > 2 ? shape.extent[2] : 0);
  if (test.claims().api_version() < version(1, 2)) return;
  expect_size(NAMED(CL_IMAGE_ARRAY_SIZE), shape.is_array ? shape.extent.at(shape.dimensions) : 0);
}

struct Access {
  const char* name;
  const char* function;
  const char* summary;
  const char* subject;
  const char* advice;
  void (*body)(Fixture&, const Shape&);
  int minor_version = 0;
  const char* after = host_control;
};

constexpr auto tightly = "Pack the rows without gaps, and transfer whole images with pitches of 0.";
constexpr auto by_kernel = "Write the pixels with a kernel instead.";

constexpr std::array accesses{
    Access{"transfer.read", "clEnqueueReadImage", "an image gives back the pixels it was made from",
           "reading a whole image", "Keep the data in a buffer.", read_whole},
    Access{"transfer.read-box", "clEnqueueReadImage",
           "part of an image can be read into rows with gaps",
           "reading part of an image into rows with gaps", tightly, read_spaced},
    Access{"transfer.write-box", "clEnqueueWriteImage",
           "part of an image can be written from rows with gaps",
           "writing part of an image from rows with gaps", tightly, write_spaced},
    Access{"create.copy", "image-descriptor", "an image can be copied from rows with gaps",
           "an image that is created from rows with gaps", tightly,
           [](Fixture& test, const Shape& shape) {
             create_spaced(test, shape, NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR));
           }},
    Access{"create.host-pointer", "image-descriptor", "an image can use host memory that has gaps",
           "an image that uses host memory with gaps", tightly,
           [](Fixture& test, const Shape& shape) {
             create_spaced(test, shape, NAMED(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR));
           }},
    Access{"copy.image", "clEnqueueCopyImage", "part of an image can be copied to another",
           "clEnqueueCopyImage", by_kernel, copy_between_images},
    Access{"copy.to-buffer", "clEnqueueCopyImageToBuffer",
           "part of an image can be copied to a buffer", "clEnqueueCopyImageToBuffer",
           "Copy between images and buffers with a kernel.", copy_to_buffer},
    Access{"copy.from-buffer", "clEnqueueCopyBufferToImage",
           "part of an image can be copied from a buffer", "clEnqueueCopyBufferToImage", by_kernel,
           copy_from_buffer, 0, "images.copy.to-buffer"},
    Access{"fill", "clEnqueueFillImage", "part of an image can be filled with a colour",
           "an image that clEnqueueFillImage fills", by_kernel, fill_box, 2},
    Access{"map", "clEnqueueMapImage", "part of an image can be mapped, read and changed",
           "mapping part of an image", "Use clEnqueueReadImage and clEnqueueWriteImage.", map_box},
    Access{"info", "clGetImageInfo", "an image reports its type and its size", "clGetImageInfo",
           "Remember how you created the image.", describe},
};

void on_every_shape(Fixture& test, const Access& access) {
  for (const auto& shape : {plane, volume, line, lines, planes}) {
    if (!unmet_need(needs_of(shape), test.claims()).empty()) continue;
    test.in_case(text::format("a {} image", shape.name), [&] { access.body(test, shape); });
  }
}

}  // namespace

void add_host_access(Catalog& catalog) {
  for (const auto& access : accesses) {
    const auto id = std::string("images.") + access.name;
    catalog.add({.id = id,
                 .summary = access.summary,
                 .subject = access.subject,
                 .spec = spec::api(access.function),
                 .advice = access.advice,
                 .needs = {needs::images(), needs::opencl(1, access.minor_version)},
                 .after = id == host_control ? text::Strings{} : text::Strings{access.after}},
                [&access](Fixture& test) { on_every_shape(test, access); });
  }
}

}  // namespace clprobe::probes::images
