// The host's side of the integer probes.
#include <algorithm>

#include "catch.hpp"
#include "numeric/integer_inputs.hpp"
#include "numeric/integer_reference.hpp"

namespace clprobe::numeric {
namespace {

using IntegerFunction = IntegerResult (*)(const Scalars&);

// As a signed number, with -12345 for a result that is left open.
std::int64_t result_in(const Type& type, IntegerFunction reference, std::int64_t x, std::int64_t y,
                       std::int64_t z = 0, bool in_vector = false) {
  const auto result = reference({type.wrap(x), type.wrap(y), type.wrap(z), type, in_vector});
  return result ? static_cast<std::int64_t>(type.wrap(*result)) : -12345;
}

TEST_CASE("the integer references agree with plain arithmetic in a wider type") {
  using namespace integer_reference;
  for (const auto& type : {i8, u8, i16, u16, i32}) {
    const auto saturated = [&](std::int64_t value) {
      return std::clamp<std::int64_t>(value, type.lowest(), type.highest());
    };
    for (const auto& input : integer_inputs({{type}, {type}, {type}}, 100)) {
      const auto x = static_cast<std::int64_t>(input[0]);
      const auto y = static_cast<std::int64_t>(input[1]);
      const auto z = static_cast<std::int64_t>(input[2]);
      INFO(type.name << ' ' << x << ' ' << y << ' ' << z);
      REQUIRE(result_in(type, add_sat, x, y) == saturated(x + y));
      REQUIRE(result_in(type, sub_sat, x, y) == saturated(x - y));
      REQUIRE(result_in(type, mad_sat, x, y, z) == saturated(x * y + z));
      REQUIRE(result_in(type, mul_hi, x, y) == x * y >> type.bits);
      REQUIRE(result_in(type, hadd, x, y) == (x + y) >> 1);
      REQUIRE(result_in(type, rhadd, x, y) == (x + y + 1) >> 1);
    }
  }
}

TEST_CASE("the integer references are right where 64 bits overflow") {
  using namespace integer_reference;
  CHECK(result_in(i64, mad_sat, INT64_MAX, 2, 0) == INT64_MAX);
  CHECK(result_in(i64, mad_sat, INT64_MIN, -1, -2) == INT64_MAX - 1);
  CHECK(result_in(i64, mad_sat, INT64_MIN, 2, INT64_MAX) == INT64_MIN);
  CHECK(result_in(u64, mad_sat, -1, -1, -1) == -1);
  CHECK(result_in(i64, mul_hi, INT64_MIN, INT64_MIN) == INT64_C(1) << 62);
  CHECK(result_in(i64, mul_hi, -2, 3) == -1);
  CHECK(result_in(u64, mul_hi, -1, -1) == -2);
  CHECK(result_in(u64, rhadd, -1, -2) == -1);
  CHECK(result_in(u64, sub_sat, 1, 2) == 0);
  CHECK(saturate(u64.highest(), u64, i64) == i64.highest());
  CHECK(saturate(i64.lowest(), i64, u64) == 0);
}

TEST_CASE("shifts promote narrow scalars, and rotation does not") {
  using namespace integer_reference;
  CHECK(result_in(u8, shift_left, 1, 9) == 0);
  CHECK(result_in(u8, shift_left, 1, 9, 0, true) == 2);
  CHECK(result_in(i32, shift_right, -256, 36) == -16);
  CHECK(result_in(i8, rotate, -127, 9) == 3);
  CHECK(result_in(u64, rotate, 1, -1) == INT64_MIN);
}

TEST_CASE("what the specification leaves open has no integer reference") {
  using namespace integer_reference;
  CHECK(result_in(i32, add, INT32_MAX, 1) == -12345);
  CHECK(result_in(i64, divide, INT64_MIN, -1) == -12345);
  CHECK(result_in(u32, divide, 1, 0) == -12345);
  CHECK(result_in(i32, mul24, 1 << 23, 1) == -12345);
  CHECK(result_in(u32, mul24, 1 << 23, 1) == 1 << 23);
  CHECK(result_in(i32, clamp, 0, 2, 1) == -12345);
}

}  // namespace
}  // namespace clprobe::numeric
