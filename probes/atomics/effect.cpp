#include "effect.hpp"

#include <cmath>
#include <cstring>

// clang-format off
#include "opencl/headers.hpp"
#include <CL/cl_half.h>
// clang-format on

namespace clprobe::probes::atomics {
namespace {

template <class To, class From>
To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

Bits sum(const CellType& type, Bits a, Bits b, int sign) {
  if (type.is_floating()) return type.encode(type.decode(a) + sign * type.decode(b));
  return (sign > 0 ? a + b : a - b) & type.all_ones();
}

Bits extreme(const CellType& type, Bits a, Bits b, bool lesser) {
  if (type.is_floating()) {
    const double x = type.decode(a);
    const double y = type.decode(b);
    return type.encode(lesser ? std::fmin(x, y) : std::fmax(x, y));
  }
  const bool a_is_less =
      type.is_signed() ? signed_value(a, type.element) < signed_value(b, type.element) : a < b;
  return a_is_less == lesser ? a : b;
}

}  // namespace

Bits CellType::encode(double number) const {
  if (element.size == sizeof(double)) return same_bits<Bits>(number);
  if (element.size == sizeof(float)) return same_bits<std::uint32_t>(static_cast<float>(number));
  return cl_half_from_double(number, CL_HALF_RTE);
}

double CellType::decode(Bits bits) const { return floating_value(bits, element); }

std::string CellType::bytes(const std::vector<Bits>& values) const {
  std::string result;
  for (const auto value : values)
    result.append(reinterpret_cast<const char*>(&value), element.size);
  return result;
}

Bits apply(Effect effect, const CellType& type, Bits old, Bits operand, Bits comparand) {
  switch (effect) {
    case Effect::add:
      return sum(type, old, operand, 1);
    case Effect::subtract:
      return sum(type, old, operand, -1);
    case Effect::increment:
      return sum(type, old, 1, 1);
    case Effect::decrement:
      return sum(type, old, 1, -1);
    case Effect::compare_exchange:
      return old == comparand ? operand : old;
    case Effect::min:
    case Effect::max:
      return extreme(type, old, operand, effect == Effect::min);
    case Effect::bit_and:
      return old & operand;
    case Effect::bit_or:
      return old | operand;
    case Effect::bit_xor:
      return old ^ operand;
    case Effect::exchange:
    case Effect::load_then_store:
      break;
  }
  return operand;
}

}  // namespace clprobe::probes::atomics
