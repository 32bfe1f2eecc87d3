// How kernels convert the pixels of each format that a device lists.
#include <algorithm>
#include <bit>
#include <cmath>

#include "images.hpp"
// After the version of OpenCL has been chosen.
#include <CL/cl_half.h>

namespace clprobe::probes::images {
namespace {

using Kind = ElementType::Kind;
using Numbers = std::vector<double>;

struct ChannelType {
  Named name;
  const char* group;
  Kind kind;
  std::size_t size;
  bool is_normalized = false;

  ElementType element() const { return number_type(kind, size); }
  double most() const {
    return std::ldexp(1, static_cast<int>(8 * size) - (kind == Kind::signed_integer ? 1 : 0)) - 1;
  }
  double least() const { return kind == Kind::signed_integer ? -most() - 1 : 0; }
  // What a kernel has for each component.
  ElementType component() const { return number_type(is_normalized ? Kind::floating : kind, 4); }
  std::string suffix() const {
    if (component().kind == Kind::floating) return "f";
    return kind == Kind::signed_integer ? "i" : "ui";
  }
};

constexpr std::array channel_types{
    ChannelType{NAMED(CL_UNORM_INT8), "unorm", Kind::unsigned_integer, 1, true},
    ChannelType{NAMED(CL_UNORM_INT16), "unorm", Kind::unsigned_integer, 2, true},
    ChannelType{NAMED(CL_SNORM_INT8), "snorm", Kind::signed_integer, 1, true},
    ChannelType{NAMED(CL_SNORM_INT16), "snorm", Kind::signed_integer, 2, true},
    ChannelType{NAMED(CL_HALF_FLOAT), "half", Kind::floating, 2},
    ChannelType{NAMED(CL_FLOAT), "float", Kind::floating, 4},
    ChannelType{NAMED(CL_SIGNED_INT8), "int", Kind::signed_integer, 1},
    ChannelType{NAMED(CL_SIGNED_INT16), "int", Kind::signed_integer, 2},
    ChannelType{NAMED(CL_SIGNED_INT32), "int", Kind::signed_integer, 4},
    ChannelType{NAMED(CL_UNSIGNED_INT8), "uint", Kind::unsigned_integer, 1},
    ChannelType{NAMED(CL_UNSIGNED_INT16), "uint", Kind::unsigned_integer, 2},
    ChannelType{NAMED(CL_UNSIGNED_INT32), "uint", Kind::unsigned_integer, 4},
};

struct ChannelOrder {
  Named name;
  const char* group;
  std::size_t channels;
  // For red, green, blue and alpha: the channel that holds it, or '-'.
  std::string_view places;
};

constexpr ChannelOrder rgba{NAMED(CL_RGBA), "", 4, "0123"};
constexpr std::array other_orders{
    ChannelOrder{NAMED(CL_R), "fewer-channels", 1, "0---"},
    ChannelOrder{NAMED(CL_A), "fewer-channels", 1, "---0"},
    ChannelOrder{NAMED(CL_RG), "fewer-channels", 2, "01--"},
    ChannelOrder{NAMED(CL_RA), "fewer-channels", 2, "0--1"},
    ChannelOrder{NAMED(CL_BGRA), "other-orders", 4, "2103"},
    ChannelOrder{NAMED(CL_ARGB), "other-orders", 4, "1230"},
    ChannelOrder{NAMED(CL_ABGR), "other-orders", 4, "3210"},
    ChannelOrder{NAMED(CL_INTENSITY), "grey", 1, "0000"},
    ChannelOrder{NAMED(CL_LUMINANCE), "grey", 1, "000-"},
};

std::string encoded(const Numbers& numbers, const ElementType& type) {
  std::string bytes;
  for (const auto number : numbers) {
    const auto single = static_cast<float>(number);
    const std::int64_t bits = type.kind != Kind::floating ? static_cast<std::int64_t>(number)
                              : type.size == 2            ? cl_half_from_float(single, CL_HALF_RTE)
                                                          : std::bit_cast<cl_uint>(single);
    bytes.append(reinterpret_cast<const char*>(&bits), type.size);
  }
  return bytes;
}

// Channels that the type holds exactly, with both ends of its range among them.
Numbers sample_channels(const ChannelType& type, std::size_t count) {
  if (type.kind == Kind::floating) return ramp<double>(count, -3.125, 0.375);
  const auto low = type.is_normalized ? std::max(type.least(), -type.most()) : type.least();
  return tabulate<double>(count, [&](std::size_t i) {
    const auto share = static_cast<double>((i + 1) * 5 % count) / static_cast<double>(count - 1);
    return std::round(low + (type.most() - low) * share);
  });
}

Numbers colors_of(const Numbers& channels, const ChannelOrder& order, const ChannelType& type) {
  return tabulate<double>(4 * plane.pixels(), [&](std::size_t i) {
    const auto place = order.places[i % 4];
    if (place == '-') return i % 4 == 3 ? 1.0 : 0.0;
    const auto channel = channels[i / 4 * order.channels + (place - '0')];
    return type.is_normalized ? std::max(channel / type.most(), -1.0) : channel;
  });
}

void run_on_pixels(Fixture& test, const std::string& name, const Memory& image,
                   const Memory& colors) {
  test.run(test.kernel(name), {.global = plane.pixels()}, {image, colors});
}

void read_format(Fixture& test, const ChannelOrder& order, const ChannelType& type) {
  auto channels = sample_channels(type, plane.pixels() * order.channels);
  if (type.is_normalized) channels.front() = type.least();
  const Host<char> pixels(test.declare_array("pixels", type.element(), channels.size(),
                                             encoded(channels, type.element())));
  const auto image =
      new_image(test, plane, {NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR), pixels},
                {order.name, type.name});
  auto low = colors_of(channels, order, type);
  auto high = low;
  const auto component = type.component();
  for (std::size_t i = 0; i < low.size() && type.is_normalized; ++i) {
    // At least the 2 ulp of the embedded profile. 0, 1 and -1 must be exact.
    const auto slack = std::abs(low[i]) == 1 ? 0 : std::abs(low[i]) * 0x1.4p-22;
    low[i] -= slack;
    high[i] += slack;
  }
  const auto out = test.guarded_buffer(component, low.size(), {});
  run_on_pixels(test, "load_" + type.suffix(), image, out);
  const auto colors = test.read_guarded(out, component, low.size());
  if (text::contains(order.places, "-")) {
    // Few programs look at components that the image does not have.
    auto any_low = low;
    auto any_high = high;
    for (std::size_t i = 0; i < low.size(); ++i) {
      if (order.places[i % 4] != '-') continue;
      any_low[i] = component.kind == Kind::unsigned_integer ? 0 : CL_INT_MIN;
      any_high[i] = CL_INT_MAX;
    }
    test.expect_bounds(colors, {{encoded(any_low, component), encoded(any_high, component)}},
                       component_name);
    test.go_beyond_everyday_use();
  }
  test.expect_bounds(colors, {{encoded(low, component), encoded(high, component)}}, component_name);
}

using Painter = void (*)(Fixture&, const Memory& image, const ChannelType&, const Numbers& colors);

void paint_by_kernel(Fixture& test, const Memory& image, const ChannelType& type,
                     const Numbers& colors) {
  const auto component = type.component();
  run_on_pixels(test, "store_" + type.suffix(), image,
                test.guarded_buffer(component, colors.size(), encoded(colors, component)));
}

void paint_by_filling(Fixture& test, const Memory& image, const ChannelType& type,
                      const Numbers& colors) {
  const Host<char> all(test.declare_array("colors", type.component(), colors.size(),
                                          encoded(colors, type.component())));
  const auto one = steps::triple(test, {1, 1, 1});
  for (std::size_t i = 0; i < plane.pixels(); ++i) {
    test.call(cl::EnqueueFillImage, test.queue(), image, all.slice(4 * i, 4),
              steps::triple(test, {i % plane.extent[0], i / plane.extent[0], 0}), one, 0, nullptr,
              nullptr);
  }
}

void expect_written(Fixture& test, Painter paint, const ChannelOrder& order,
                    const ChannelType& type, const Numbers& colors, const Numbers& channels,
                    const Subject& subject) {
  const auto image = new_image(test, plane, {NAMED(CL_MEM_WRITE_ONLY)}, {order.name, type.name});
  paint(test, image, type, colors);
  const Span stored(test.declare_array("output", type.element(), channels.size(), {}));
  read_image(test, image, plane, stored);
  const auto expected = encoded(channels, type.element());
  test.expect_bounds(stored, {{expected, expected}}, subject);
}

template <Painter Paint>
void write_format(Fixture& test, const ChannelOrder& order, const ChannelType& type) {
  const auto channels = sample_channels(type, plane.pixels() * order.channels);
  auto aimed = channels;
  for (std::size_t i = 0; i < aimed.size() && type.is_normalized; ++i) {
    const auto slack = i % 3 == 0 ? 0.25 : slack_below_a_step(test);
    if (std::abs(aimed[i]) < type.most()) aimed[i] += aimed[i] < 0 ? -slack : slack;
  }
  expect_written(test, Paint, order, type, colors_of(aimed, order, type), channels, "channel");
}

template <Painter Paint>
void write_excess(Fixture& test, const ChannelOrder& order, const ChannelType& type) {
  const auto most = type.is_normalized ? 1 : type.most();
  // How far a signed, normalised channel goes down is not worth telling apart: -127 means -128.
  const bool goes_down = type.is_normalized == (type.kind == Kind::unsigned_integer);
  const auto is_low = [&](std::size_t i) { return goes_down && i % 2 == 1; };
  const auto colors = tabulate<double>(4 * plane.pixels(), [&](std::size_t i) {
    return (most + 1 + static_cast<double>(i)) * (is_low(i) ? -1 : 1);
  });
  const auto channels = tabulate<double>(
      colors.size(), [&](std::size_t i) { return is_low(i) ? type.least() : type.most(); });
  expect_written(test, Paint, order, type, colors, channels,
                 [&](std::size_t i) { return text::format("what is stored for {}", colors[i]); });
}

struct Direction {
  const char* name;
  const char* function;
  Named access;
  const char* kernel;
  const char* control;
  void (*body)(Fixture&, const ChannelOrder&, const ChannelType&);
};

constexpr Direction reading{"read",  "read_image", NAMED(CL_MEM_READ_ONLY),
                            "load_", read_control, read_format};
constexpr Direction writing{"write",  "write_image", NAMED(CL_MEM_WRITE_ONLY),
                            "store_", write_control, write_format<paint_by_kernel>};
constexpr Direction filling{"fill",  "clEnqueueFillImage", NAMED(CL_MEM_WRITE_ONLY),
                            nullptr, host_control,         write_format<paint_by_filling>};

template <class Rows, class Test>
auto those_of(const Rows& rows, Test test) {
  std::vector<typename Rows::value_type> chosen;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(chosen), test);
  return chosen;
}

template <class Rows>
auto group_in(const Rows& rows, std::string_view group) {
  return those_of(rows, [&](const auto& row) { return row.group == group; });
}

std::string label_of(const ChannelOrder& order, const ChannelType& type) {
  return text::format("{} {}", order.name.name, type.name.name);
}

void add_conversion(Catalog& catalog, const Direction& direction, ProbeInfo info,
                    const std::vector<ChannelOrder>& orders,
                    const std::vector<ChannelType>& types) {
  info.id = text::format("images.{}.{}", direction.name, info.id);
  info.summary = text::format("{} {}", direction.function, info.summary);
  info.subject = text::format("{} {}", direction.function, info.subject);
  info.needs = {needs::images()};
  info.after = {info.id == direction.control ? host_control : direction.control};
  if (info.id == direction.control) info.fact = "images";
  const bool by_host = direction.kernel == nullptr;
  if (by_host) {
    info.needs.push_back(needs::opencl(1, 2));
    info.spec = spec::api(direction.function);
    info.family = "images.fill";
  } else {
    info.kernel = shared_kernel(direction.kernel + types.front().suffix());
    info.trigger = text::format("{}_image*", direction.name);
    for (const auto& type : types) {
      const auto name = direction.kernel + type.suffix();
      if (!text::has(info.kernel.all_parts(), name)) info.kernel.parts.push_back(name);
    }
  }
  catalog.add(std::move(info), [=](Fixture& test) {
    if (!by_host) test.kernel();
    for (const auto& order : orders) {
      for (const auto& type : types) {
        test.in_case(text::format("{}{} on {}", direction.function, by_host ? "" : type.suffix(),
                                  label_of(order, type)),
                     [&] {
                       if (!is_listed(test, plane, {order.name, type.name}, direction.access)) {
                         Fixture::skip("the device lists none of these formats");
                       }
                       direction.body(test, order, type);
                     });
      }
    }
  });
}

void offer_required_formats(Fixture& test) {
  const auto expect_offered = [&](const ChannelOrder& order, const ChannelType& type) {
    test.in_case(label_of(order, type), [&] {
      for (const auto access : {NAMED(CL_MEM_READ_ONLY), NAMED(CL_MEM_WRITE_ONLY)}) {
        const auto image = new_image(test, plane, {access}, {order.name, type.name});
        test.expect_all(
            test.query<std::size_t>(cl::GetImageInfo, image, NAMED(CL_IMAGE_ELEMENT_SIZE)),
            order.channels * type.size, "CL_IMAGE_ELEMENT_SIZE");
      }
    });
  };
  for (const auto& type : channel_types) {
    if (type.group != std::string_view("snorm")) expect_offered(rgba, type);
  }
  expect_offered(group_in(other_orders, "other-orders").front(), channel_types.front());
}

}  // namespace

void add_formats(Catalog& catalog) {
  catalog.add(
      {.id = "images.required-formats",
       .summary = "images can be created in every format that the full profile requires",
       .spec = spec::api("minimum-list-of-supported-image-formats"),
       .advice = "Choose among the formats that clGetSupportedImageFormats lists.",
       .needs = {needs::images(),
                 {"the full profile", [](const Claims& claims) { return !claims.is_embedded(); }}}},
      offer_required_formats);

  const auto rules = spec::c("conversion-rules");
  for (const auto& direction : {reading, writing, filling}) {
    for (const std::string group : {"unorm", "snorm", "half", "float", "int", "uint"}) {
      add_conversion(catalog, direction,
                     {.id = group,
                      .summary = "converts " + group + " channels",
                      .subject = "on " + group + " channels",
                      .spec = rules,
                      .advice = "Use another format, or keep the data in a buffer."},
                     {rgba}, group_in(channel_types, group));
    }
    for (const auto& [group, images] :
         {std::pair{"fewer-channels", "images of one and two channels"},
          {"other-orders", "BGRA images, and the other orders of four channels"},
          {"grey", "intensity and luminance images"}}) {
      add_conversion(catalog, direction,
                     {.id = group,
                      .summary = text::format("handles {}", images),
                      .subject = text::format("on {}", images),
                      .spec = spec::c("mapping-image-channels-to-color-values-returned-by-read_"
                                      "image-and-color-values-passed-to-write_image-to-image-"
                                      "channels"),
                      .advice = "Use CL_RGBA images instead.",
                      .family = std::string("images.") + group},
                     group_in(other_orders, group), {channel_types.begin(), channel_types.end()});
    }
  }

  for (const auto& [by_host, normalized] : {std::pair{false, true}, {false, false}, {true, true}}) {
    auto saturating = by_host ? filling : writing;
    saturating.body = by_host ? write_excess<paint_by_filling> : write_excess<paint_by_kernel>;
    const std::string kind = normalized ? "normalized" : "integer";
    add_conversion(catalog, saturating,
                   {.id = "saturation-" + kind,
                    .summary = "saturates what is out of range for " + kind + " channels",
                    .subject = "with a colour that is out of range for " + kind + " channels",
                    .spec = rules,
                    .advice = "Clamp the colour yourself, as the driver does not.",
                    .family = "images.saturation"},
                   {rgba},
                   those_of(channel_types, [is_normalized = normalized](const ChannelType& type) {
                     return type.kind != Kind::floating && type.size < 4 &&
                            type.is_normalized == is_normalized;
                   }));
  }
}

}  // namespace clprobe::probes::images
