#pragma once

#include "steps.hpp"

namespace clprobe::probes::images {

using steps::Triple;

struct Format {
  Named order = NAMED(CL_RGBA);
  Named type = NAMED(CL_UNORM_INT8);
};

struct Shape {
  const char* name;
  Named type;
  Triple extent;  // as a region gives it, so an array's layers are its last axis
  std::size_t dimensions;
  bool is_array = false;

  std::size_t pixels() const { return extent[0] * extent[1] * extent[2]; }
  steps::Placement packed(const Triple& origin = {}) const {
    return {origin, extent[0], extent[0] * extent[1]};
  }
};

inline constexpr Shape line{"1d", NAMED(CL_MEM_OBJECT_IMAGE1D), {4, 1, 1}, 1};
inline constexpr Shape plane{"2d", NAMED(CL_MEM_OBJECT_IMAGE2D), {4, 3, 1}, 2};
inline constexpr Shape volume{"3d", NAMED(CL_MEM_OBJECT_IMAGE3D), {4, 3, 2}, 3};
inline constexpr Shape lines{"1d-array", NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY), {4, 3, 1}, 1, true};
inline constexpr Shape planes{"2d-array", NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY), {4, 3, 2}, 2, true};

// What a device must claim to have such images.
std::vector<Need> needs_of(const Shape& shape);
bool is_listed(Fixture& test, const Shape& shape, const Format& format, Named access);

struct Contents {
  Named flags = NAMED(CL_MEM_READ_ONLY);
  Parameter<void*> host = nullptr;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};
Memory new_image(Fixture& test, const Shape& shape, const Contents& contents,
                 const Format& format = {});
// A read-only image of the default format, whose pixels are words. The host may still write to it.
Memory image_of(Fixture& test, const Shape& shape, const std::vector<cl_uint>& pixels);
void read_image(Fixture& test, const Memory& image, const Shape& shape, const Span& to);
void expect_pixels(Fixture& test, const Memory& image, const Shape& shape,
                   const std::vector<cl_uint>& pixels);

// Pixels of the default format whose components all differ widely from those of their neighbours.
std::vector<cl_uint> pixels_for(const Shape& shape);
// From 0 to 1, as a kernel reads it.
double component_of(cl_uint pixel, std::size_t component);
void expect_colors(Fixture& test, const Buffer<cl_float>& colors, double slack,
                   const std::function<double(std::size_t)>& expected, const Subject& subject);

// What can be added to a normalised channel's step and still round to it, from below if possible.
// The embedded profile may round toward zero.
double slack_below_a_step(const Fixture& test);

// A kernel of the program that the area shares.
KernelSpec shared_kernel(std::string name, text::Strings parts = {});

// "the green of pixel 2", for an index into colours of four components.
std::string component_name(std::size_t index);

inline constexpr auto plain_images = "Use plain 2D images with a sampler, or a buffer.";

// The probes whose failure blocks those that build on them.
inline constexpr auto host_control = "images.transfer.read";
inline constexpr auto read_control = "images.read.unorm";
inline constexpr auto write_control = "images.write.unorm";

void add_host_access(Catalog& catalog);
void add_formats(Catalog& catalog);
void add_sampling(Catalog& catalog);
void add_coordinates(Catalog& catalog);

}  // namespace clprobe::probes::images
