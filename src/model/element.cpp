#include "model/element.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

using Kind = ElementType::Kind;

static_assert(std::endian::native == std::endian::little, "element_bits widens in place");

std::uint64_t sign_bit(const ElementType& type) { return std::uint64_t{1} << (type.size * 8 - 1); }
std::uint64_t all_bits(const ElementType& type) { return sign_bit(type) * 2 - 1; }

bool is_nan(std::uint64_t bits, const ElementType& type) {
  return type.kind == Kind::floating && std::isnan(floating_value(bits, type));
}

// Maps values to unsigned numbers in the same order.
std::uint64_t rank(std::uint64_t bits, const ElementType& type) {
  if (type.kind == Kind::signed_integer) return bits ^ sign_bit(type);
  if (type.kind != Kind::floating) return bits;
  return (bits & sign_bit(type)) != 0 ? ~bits & all_bits(type) : bits | sign_bit(type);
}

std::string describe_interval(std::uint64_t low, std::uint64_t high, const ElementType& type) {
  if (low == high) return describe_element(low, type);
  if (rank(high, type) == all_bits(type)) return "at least " + describe_element(low, type);
  if (rank(low, type) == 0) return "at most " + describe_element(high, type);
  return describe_element(low, type) + " to " + describe_element(high, type);
}

}  // namespace

std::uint64_t element_bits(std::string_view bytes, const ElementType& type, std::size_t index) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data() + index * type.size, std::min(type.size, sizeof bits));
  return bits;
}

std::int64_t signed_value(std::uint64_t bits, const ElementType& type) {
  return static_cast<std::int64_t>((bits ^ sign_bit(type)) - sign_bit(type));
}

double floating_value(std::uint64_t bits, const ElementType& type) {
  if (type.size == 2) return cl_half_to_float(static_cast<cl_half>(bits));
  if (type.size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

bool is_poison(std::uint64_t bits, const ElementType& type) {
  return bits == (std::uint64_t{0x0101010101010101} * poison_byte & all_bits(type));
}

bool is_allowed(std::string_view bytes, const std::vector<Bounds>& allowed, const ElementType& type,
                std::size_t index) {
  const auto bits = element_bits(bytes, type, index);
  return std::any_of(allowed.begin(), allowed.end(), [&](const Bounds& bounds) {
    const auto low = element_bits(bounds.low, type, index);
    const auto high = element_bits(bounds.high, type, index);
    if (is_nan(low, type)) return is_nan(bits, type);
    return rank(low, type) <= rank(bits, type) && rank(bits, type) <= rank(high, type);
  });
}

std::string describe_element(std::uint64_t bits, const ElementType& type) {
  if (type.kind == Kind::signed_integer) return std::to_string(signed_value(bits, type));
  if (type.kind == Kind::unsigned_integer) return std::to_string(bits);
  if (type.kind == Kind::other) return text::format("{:#x}", bits);
  const double value = floating_value(bits, type);
  if (std::isnan(value)) return "NaN";
  if (value == 0) return std::signbit(value) ? "-0" : "+0";
  return type.size == 8 ? text::format("{}", value) : text::format("{}", static_cast<float>(value));
}

std::string describe_allowed(const std::vector<Bounds>& allowed, const ElementType& type,
                             std::size_t index) {
  text::Strings choices;
  for (const auto& bounds : allowed) {
    auto choice = describe_interval(element_bits(bounds.low, type, index),
                                    element_bits(bounds.high, type, index), type);
    if (!text::has(choices, choice)) choices.push_back(std::move(choice));
  }
  return text::join(choices, " or ");
}

}  // namespace clprobe
