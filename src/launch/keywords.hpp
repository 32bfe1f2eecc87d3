#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "launch/test_file.hpp"
#include "opencl/variables.hpp"

// The words for types and constants in a test's arguments.
namespace clprobe::launch {

struct ScalarType {
  std::string_view word;
  ElementType (*type)();
};
inline constexpr std::array<ScalarType, 11> scalar_types{{
    {"char", element_type<cl_char>},
    {"uchar", element_type<cl_uchar>},
    {"short", element_type<cl_short>},
    {"ushort", element_type<cl_ushort>},
    {"int", element_type<cl_int>},
    {"uint", element_type<cl_uint>},
    {"long", element_type<cl_long>},
    {"ulong", element_type<cl_ulong>},
    {"half", element_type<Half>},
    {"float", element_type<cl_float>},
    {"double", element_type<cl_double>},
}};

struct Choice {
  std::string_view word;
  Named constant;
  std::size_t size = 0;    // an image's dimensions, an order's channels, or a channel's bytes
  bool is_packed = false;  // the size is that of a whole pixel
};
inline constexpr std::array<Choice, 6> image_types{{
    {"1d", NAMED(CL_MEM_OBJECT_IMAGE1D), 1},
    {"1d_array", NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY), 2},
    {"1d_buffer", NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER), 1},
    {"2d", NAMED(CL_MEM_OBJECT_IMAGE2D), 2},
    {"2d_array", NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY), 3},
    {"3d", NAMED(CL_MEM_OBJECT_IMAGE3D), 3},
}};
inline constexpr std::array<Choice, 13> channel_orders{{
    {"r", NAMED(CL_R), 1},
    {"a", NAMED(CL_A), 1},
    {"intensity", NAMED(CL_INTENSITY), 1},
    {"luminance", NAMED(CL_LUMINANCE), 1},
    {"rx", NAMED(CL_Rx), 2},
    {"rg", NAMED(CL_RG), 2},
    {"ra", NAMED(CL_RA), 2},
    {"rgx", NAMED(CL_RGx), 3},
    {"rgb", NAMED(CL_RGB), 3},
    {"rgbx", NAMED(CL_RGBx), 4},
    {"rgba", NAMED(CL_RGBA), 4},
    {"argb", NAMED(CL_ARGB), 4},
    {"bgra", NAMED(CL_BGRA), 4},
}};
inline constexpr std::array<Choice, 15> channel_types{{
    {"snorm_int8", NAMED(CL_SNORM_INT8), 1},
    {"snorm_int16", NAMED(CL_SNORM_INT16), 2},
    {"unorm_int8", NAMED(CL_UNORM_INT8), 1},
    {"unorm_int16", NAMED(CL_UNORM_INT16), 2},
    {"unorm_short_565", NAMED(CL_UNORM_SHORT_565), 2, true},
    {"unorm_short_555", NAMED(CL_UNORM_SHORT_555), 2, true},
    {"unorm_int_101010", NAMED(CL_UNORM_INT_101010), 4, true},
    {"signed_int8", NAMED(CL_SIGNED_INT8), 1},
    {"signed_int16", NAMED(CL_SIGNED_INT16), 2},
    {"signed_int32", NAMED(CL_SIGNED_INT32), 4},
    {"unsigned_int8", NAMED(CL_UNSIGNED_INT8), 1},
    {"unsigned_int16", NAMED(CL_UNSIGNED_INT16), 2},
    {"unsigned_int32", NAMED(CL_UNSIGNED_INT32), 4},
    {"half_float", NAMED(CL_HALF_FLOAT), 2},
    {"float", NAMED(CL_FLOAT), 4},
}};
inline constexpr std::array<Choice, 5> addressing_modes{{
    {"none", NAMED(CL_ADDRESS_NONE)},
    {"clamp", NAMED(CL_ADDRESS_CLAMP)},
    {"clamp_to_edge", NAMED(CL_ADDRESS_CLAMP_TO_EDGE)},
    {"repeat", NAMED(CL_ADDRESS_REPEAT)},
    {"mirrored_repeat", NAMED(CL_ADDRESS_MIRRORED_REPEAT)},
}};
inline constexpr std::array<Choice, 2> filter_modes{{
    {"nearest", NAMED(CL_FILTER_NEAREST)},
    {"linear", NAMED(CL_FILTER_LINEAR)},
}};

inline constexpr std::array image_size_keys{"image_width", "image_height", "image_depth"};

// Null if the format has no word for the constant.
template <std::size_t N>
const Choice* choice_for(const std::array<Choice, N>& table, std::int64_t constant) {
  const auto found = std::find_if(table.begin(), table.end(), [&](const Choice& one) {
    return one.constant.value == constant;
  });
  return found != table.end() ? &*found : nullptr;
}

// Each scalar and vector type, with its name.
inline std::vector<std::pair<std::string, DataType>> all_types() {
  std::vector<std::pair<std::string, DataType>> types;
  for (const auto& [word, type] : scalar_types) {
    for (const std::size_t width : {1, 2, 3, 4, 8, 16})
      types.push_back(
          {std::string(word) + (width > 1 ? std::to_string(width) : ""), {type(), width}});
  }
  return types;
}

inline std::optional<DataType> type_named(std::string_view name) {
  for (const auto& [own_name, type] : all_types()) {
    if (own_name == name) return type;
  }
  return std::nullopt;
}

}  // namespace clprobe::launch
