#include "fuzz/operations.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "numeric/integer_reference.hpp"

namespace clprobe::fuzz {
namespace {

namespace right = numeric::integer_reference;
using Gives = Operation::Gives;
using In = const numeric::Scalars&;
using Out = numeric::IntegerResult;

// OpenCL C defines more than C does here, but compilers share C's optimiser.
Out shift_left_without_overflow(In in) {
  const auto shifted = right::shift_left(in).value();
  const auto type = in.type.bits < 32 && !in.in_vector ? numeric::i32 : in.type;
  const auto back = right::shift_right({type.wrap(shifted), in.y, 0, type, in.in_vector});
  return type.is_signed() && (in.type.is_negative(in.x) || back != in.x) ? Out() : shifted;
}

Out distance(Bits x, Bits y, const Type& type) { return type.is_less(x, y) ? y - x : x - y; }

// clang-format off
constexpr std::array operations{
    Operation{"+", 2, right::add, [](double x, double y, double) { return x + y; }},
    Operation{"-", 2, right::subtract, [](double x, double y, double) { return x - y; }},
    Operation{"*", 2, right::multiply, [](double x, double y, double) { return x * y; }},
    Operation{"/", 2, right::divide},
    Operation{"%", 2, right::remainder},
    Operation{"<<", 2, shift_left_without_overflow},
    Operation{">>", 2, right::shift_right},
    Operation{"&", 2, [](In in) -> Out { return in.x & in.y; }},
    Operation{"|", 2, [](In in) -> Out { return in.x | in.y; }},
    Operation{"^", 2, [](In in) -> Out { return in.x ^ in.y; }},
    Operation{"~", 1, [](In in) -> Out { return ~in.x; }},
    Operation{"!", 1, [](In in) { return right::truth(in, in.x == 0); }, nullptr, Gives::truth},
    Operation{"&&", 2, [](In in) { return right::truth(in, in.x != 0 && in.y != 0); }, nullptr, Gives::truth},
    Operation{"||", 2, [](In in) { return right::truth(in, in.x != 0 || in.y != 0); }, nullptr, Gives::truth},
    Operation{"==", 2, [](In in) { return right::truth(in, in.x == in.y); }, [](double x, double y, double) { return x == y ? 1.0 : 0.0; }, Gives::truth},
    Operation{"!=", 2, [](In in) { return right::truth(in, in.x != in.y); }, [](double x, double y, double) { return x != y ? 1.0 : 0.0; }, Gives::truth},
    Operation{"<", 2, [](In in) { return right::truth(in, in.type.is_less(in.x, in.y)); }, [](double x, double y, double) { return x < y ? 1.0 : 0.0; }, Gives::truth},
    Operation{">", 2, [](In in) { return right::truth(in, in.type.is_less(in.y, in.x)); }, [](double x, double y, double) { return x > y ? 1.0 : 0.0; }, Gives::truth},
    Operation{"<=", 2, [](In in) { return right::truth(in, !in.type.is_less(in.y, in.x)); }, [](double x, double y, double) { return x <= y ? 1.0 : 0.0; }, Gives::truth},
    Operation{"abs", 1, [](In in) { return distance(in.x, 0, in.type); }, nullptr, Gives::distance},
    Operation{"abs_diff", 2, [](In in) { return distance(in.x, in.y, in.type); }, nullptr, Gives::distance},
    Operation{"upsample", 2, [](In in) -> Out { return in.x << in.type.bits | in.y; }, nullptr, Gives::wider},
    Operation{"add_sat", 2, right::add_sat},
    Operation{"sub_sat", 2, right::sub_sat},
    Operation{"mad_sat", 3, right::mad_sat},
    Operation{"hadd", 2, right::hadd},
    Operation{"rhadd", 2, right::rhadd},
    Operation{"mul_hi", 2, right::mul_hi},
    Operation{"mad_hi", 3, right::mad_hi},
    Operation{"mul24", 2, right::mul24},
    Operation{"mad24", 3, right::mad24},
    Operation{"rotate", 2, right::rotate},
    Operation{"clz", 1, right::leading_zeros},
    Operation{"popcount", 1, [](In in) -> Out { return std::popcount(in.x & in.type.mask()); }},
    Operation{"min", 2, right::min},
    Operation{"max", 2, right::max},
    Operation{"clamp", 3, right::clamp, [](double x, double y, double z) { return y > z ? NAN : std::fmin(std::fmax(x, y), z); }},
    Operation{"select", 3, right::select},
    Operation{"bitselect", 3, [](In in) -> Out { return (in.x & ~in.z) | (in.y & in.z); }},
    Operation{"fmin", 2, nullptr, [](double x, double y, double) { return std::fmin(x, y); }},
    Operation{"fmax", 2, nullptr, [](double x, double y, double) { return std::fmax(x, y); }},
    Operation{"fdim", 2, nullptr, [](double x, double y, double) { return std::fdim(x, y); }},
    Operation{"fma", 3, nullptr, [](double x, double y, double z) { return x * y + z; }},
    Operation{"fabs", 1, nullptr, [](double x, double, double) { return std::fabs(x); }},
    Operation{"floor", 1, nullptr, [](double x, double, double) { return std::floor(x); }},
    Operation{"ceil", 1, nullptr, [](double x, double, double) { return std::ceil(x); }},
    Operation{"trunc", 1, nullptr, [](double x, double, double) { return std::trunc(x); }},
    Operation{"round", 1, nullptr, [](double x, double, double) { return std::round(x); }},
    Operation{"rint", 1, nullptr, [](double x, double, double) { return std::nearbyint(x); }},
};
// clang-format on

}  // namespace

Shape Operation::result_for(const Shape& operand) const {
  const auto& [type, width] = operand;
  switch (gives) {
    case Gives::truth:
      return {numeric::integer_type(width == 1 ? 32 : type.bits, true), width};
    case Gives::distance:
      return {numeric::integer_type(type.bits, false), width};
    case Gives::wider:
      return {numeric::integer_type(2 * type.bits, type.is_signed()), width};
    case Gives::same_type:
      break;
  }
  return operand;
}

const Operation* find_operation(std::string_view name) {
  const auto* found = std::find_if(operations.begin(), operations.end(),
                                   [&](const Operation& one) { return name == one.name; });
  return found == operations.end() ? nullptr : found;
}

const Operation& operation_named(std::string_view name) {
  if (const auto* operation = find_operation(name)) return *operation;
  throw std::logic_error("there is no operation " + std::string(name));
}

}  // namespace clprobe::fuzz
