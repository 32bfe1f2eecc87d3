#include "math/ulp_limits.hpp"

#include "text/strings.hpp"

namespace clprobe::numeric {
namespace {

constexpr double unlimited = -1;

struct UlpRow {
  const char* functions;
  // float, embedded float, double, half, embedded half
  std::array<double, 5> ulps;
  std::array<double, 5> more_per_lane{};  // after the first
};

// For dot and cross the unit is epsilon times the square of the largest lane. For mix and
// smoothstep it is absolute. Where the specification's limit for double names float's epsilon, it
// counts as none.
// clang-format off
constexpr std::array<UlpRow, 29> ulp_rows{{
    {"divide recip",                      {2.5, 3, 0, 1, 1}},
    {"sqrt",                              {3, 4, 0, 1.5, 1.5}},
    {"rsqrt",                             {2, 4, 2, 1, 1}},
    {"cbrt",                              {2, 4, 2, 2, 2}},
    {"sin cos sincos sinpi cospi",        {4, 4, 4, 2, 2}},
    {"tan",                               {5, 5, 5, 2.5, 3}},
    {"acos asin acosh asinh cosh sinh",   {4, 4, 4, 2, 3}},
    {"hypot",                             {4, 4, 4, 2, 3}},
    {"acospi asinpi atan atanpi",         {5, 5, 5, 2, 3}},
    {"atanh tanh",                        {5, 5, 5, 2, 3}},
    {"atan2 atan2pi tanpi",               {6, 6, 6, 2, 3}},
    {"exp exp2 exp10 expm1",              {3, 4, 3, 2, 3}},
    {"log log2 log10",                    {3, 4, 3, 2, 3}},
    {"log1p",                             {2, 4, 2, 2, 3}},
    {"pow pown powr rootn",               {16, 16, 16, 4, 5}},
    {"erf erfc tgamma",                   {16, 16, 16, 4, 4}},
    {"degrees radians",                   {2, 2, 2, 2, 2}},
    {"lgamma",                            {unlimited, unlimited, unlimited, unlimited, unlimited}},
    {"mad",                               {0, unlimited, unlimited, unlimited, unlimited}},
    {"mix",                               {1e-3, unlimited, unlimited, unlimited, unlimited}},
    {"smoothstep",                        {1e-5, unlimited, unlimited, unlimited, unlimited}},
    {"cross",                             {3, unlimited, unlimited, 3, unlimited}},
    {"dot",                               {1, unlimited, unlimited, 1, unlimited}, {2, 0, 0, 2, 0}},
    {"length",                            {3.25, unlimited, 6.5, 0.75, unlimited}, {0.5, 0, 1, 0.5, 0}},
    {"distance",                          {4.5, unlimited, 7.5, 2, unlimited}, {2, 0, 2, 2, 0}},
    {"normalize",                         {3, unlimited, 5.5, 2, unlimited}, {1, 0, 1, 1, 0}},
    {"fast_length",                       {8192.5, unlimited}, {1}},
    {"fast_distance",                     {8193.5, unlimited}, {2}},
    {"fast_normalize",                    {8193, unlimited}, {1}},
}};
// clang-format on

}  // namespace

std::optional<Real> ulp_limit(std::string_view function, const Type& type, bool is_embedded,
                              int lanes) {
  if (function.starts_with("half_")) return 8192;
  if (function.starts_with("native_")) return std::nullopt;
  std::size_t column = type == f16 ? 3 : 0;
  if (is_embedded) ++column;
  if (type == f64) column = 2;
  for (const auto& row : ulp_rows) {
    if (!text::contains_word(row.functions, function)) continue;
    if (row.ulps[column] == unlimited) return std::nullopt;
    return row.ulps[column] + row.more_per_lane[column] * (lanes - 1);
  }
  return 0;
}

}  // namespace clprobe::numeric
