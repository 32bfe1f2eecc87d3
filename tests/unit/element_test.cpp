#include "model/element.hpp"

#include <cmath>

#include "catch.hpp"
#include "opencl/variables.hpp"
#include "probe/values.hpp"
#include "repro/c_text.hpp"

using namespace clprobe;

namespace {

template <class T>
bool lies_within(T value, T low, T high) {
  const auto bytes = [](T number) { return std::string(bytes_of(std::vector<T>{number})); };
  return is_allowed(bytes(value), {{bytes(low), bytes(high)}}, element_type<T>(), 0);
}

}  // namespace

TEST_CASE("bounds tell the zeros apart, and take any NaN for a NaN") {
  CHECK(lies_within(-0.0F, -0.0F, 0.0F));
  CHECK_FALSE(lies_within(-0.0F, 0.0F, 0.0F));
  CHECK_FALSE(lies_within(0.0, -1.0, -0.0));
  CHECK(lies_within(-NAN, NAN, NAN));
  CHECK_FALSE(lies_within(NAN, -INFINITY, INFINITY));
}

TEST_CASE("bounds compare integers by their own sign and width") {
  CHECK(lies_within<cl_char>(-1, -2, 1));
  CHECK_FALSE(lies_within<cl_uchar>(255, 0, 1));
  CHECK_FALSE(lies_within<cl_ulong>(CL_ULONG_MAX - 1, CL_ULONG_MAX, CL_ULONG_MAX));
}

TEST_CASE("text cannot break out of a C literal or comment") {
  CHECK(c_text::string_literal("\"\\\n\xFF"
                               "7?"
                               "?/") == "\"\\\"\\\\\\n\\3777?\\?/\"");
  CHECK_FALSE(text::contains(c_text::comment_text("a */ b"), "*/"));
}

TEST_CASE("a reproducer computes a regular array, and lists an irregular one") {
  auto values = ramp<cl_int>(100, 5, 3);
  CHECK(c_text::recipe_for(bytes_of(values), element_type<cl_int>()).listed < 3);
  values[99] = 0;
  values[50] = 0;
  CHECK(c_text::recipe_for(bytes_of(values), element_type<cl_int>()).listed == 100);
}
