#include "replay/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "launch/words.hpp"
#include "opencl/variables.hpp"

namespace clprobe::replay {
namespace {

constexpr std::size_t most_samples = 4096;

bool is_floating(const ElementType& type) { return type.kind == ElementType::Kind::floating; }

double number_at(std::string_view bytes, const ElementType& type, std::size_t scalar) {
  const auto bits = element_bits(bytes, type, scalar);
  if (is_floating(type)) return floating_value(bits, type);
  return type.kind == ElementType::Kind::signed_integer
             ? static_cast<double>(signed_value(bits, type))
             : static_cast<double>(bits);
}

// The median size of what a run has stored. A sum that cancels is as inexact as its neighbours.
double usual_size(std::string_view before, std::string_view after, const ElementType& type) {
  std::vector<double> sizes;
  const auto scalars = after.size() / type.size;
  for (std::size_t i = 0; i < scalars; i += (scalars / (16 * most_samples)) | 1U) {
    if (element_bits(before, type, i) == element_bits(after, type, i)) continue;
    if (const auto value = number_at(after, type, i); std::isfinite(value) && value != 0)
      sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return *middle;
}

std::vector<std::uint64_t> sorted_bits(std::string_view bytes, const ElementType& type) {
  std::vector<std::uint64_t> all(bytes.size() / type.size);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = element_bits(bytes, type, i);
  std::sort(all.begin(), all.end());
  return all;
}

bool are_close(double a, double b, double usual, const Reading& reading) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  if (!std::isfinite(a) || !std::isfinite(b)) return reading.latitude.is_relaxed;
  const auto size = std::max(std::abs(a), std::abs(b));
  // A denormal may be flushed. In a struct it is more likely a small integer.
  if (size < 0x1p-126) return reading.type.has_value();
  return std::abs(a - b) <= reading.tolerance() * std::max(size, usual);
}

}  // namespace

launch::DataType Reading::type_or_words(std::size_t size) const {
  if (type) return *type;
  if (size % sizeof(cl_uint) != 0) return {element_type<cl_uchar>()};
  return {latitude.rounds ? element_type<cl_float>() : element_type<cl_uint>()};
}

double Reading::tolerance() const {
  if (!latitude.rounds) return 0;
  if (type && type->scalar.size == sizeof(cl_half)) return 0x1p-6;
  return latitude.is_relaxed ? 0x1p-8 : 0x1p-13;
}

Mismatches mismatches_in(const Versions& versions, const Reading& reading) {
  const auto& [before, ours, theirs] = versions;
  const auto type = reading.type_or_words(ours.size());
  const auto& scalar = type.scalar;
  if (reading.latitude.has_any_order && sorted_bits(ours, scalar) == sorted_bits(theirs, scalar))
    return {};
  const auto usual = std::min(usual_size(before, ours, scalar), usual_size(before, theirs, scalar));
  Mismatches found;
  for (std::size_t i = 0; i < ours.size() / scalar.size; ++i) {
    if (element_bits(ours, scalar, i) == element_bits(theirs, scalar, i) ||
        i % type.stride() >= type.width)
      continue;
    const auto a = number_at(ours, scalar, i);
    const auto b = number_at(theirs, scalar, i);
    if (is_floating(scalar) ? are_close(a, b, usual, reading)
                            : reading.is_quantised && std::abs(a - b) <= 1)
      continue;
    if (++found.count <= most_samples) found.first.push_back(i);
  }
  return found;
}

bool is_moved(std::string_view base, std::string_view nudged, const Versions& versions,
              const ElementType& type, std::size_t scalar) {
  const auto from = number_at(base, type, scalar);
  const auto to = number_at(nudged, type, scalar);
  if (from == to || (std::isnan(from) && std::isnan(to))) return false;
  const auto gap =
      std::abs(number_at(versions.ours, type, scalar) - number_at(versions.theirs, type, scalar));
  constexpr double margin = 8;
  return !(std::abs(from - to) * margin < (std::isfinite(gap) ? gap : std::abs(from)));
}

std::string nudged_values(std::string bytes, const ElementType& type, double factor) {
  // A half has too few digits to show so small a change.
  const double step = type.size == sizeof(cl_half) ? std::copysign(0x1p-8, factor - 1) : factor - 1;
  for (std::size_t i = 0; i < bytes.size() / type.size; ++i) {
    const auto share = static_cast<double>(i * 0x9E3779B1U >> 13U & 7U) / 4 - 0.875;
    const auto bits = launch::nearest_float(number_at(bytes, type, i) * (1 + step * share), type);
    std::memcpy(&bytes[i * type.size], &bits, type.size);
  }
  return bytes;
}

}  // namespace clprobe::replay
