#include "launch/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "launch/words.hpp"
#include "os/files.hpp"
#include "probe/values.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

struct Range {
  std::uint64_t low;
  std::uint64_t high;
};

bool is_floating(const ElementType& type) { return type.kind == ElementType::Kind::floating; }

bool is_nan(std::uint64_t bits, const ElementType& type) {
  return is_floating(type) && std::isnan(floating_value(bits, type));
}

bool lists_nan(const Data& data) {
  return std::any_of(data.listed.begin(), data.listed.end(),
                     [&](std::uint64_t bits) { return is_nan(bits, data.type.scalar); });
}

// next() gives each scalar in turn.
template <class Next>
std::string laid_out(const Data& data, std::uint64_t padding, Next next) {
  const auto size = data.type.scalar.size;
  const auto stride = data.type.stride();
  const auto scalars = data.scalars();
  std::string bytes(data.size(), '\0');
  for (std::size_t i = 0; i < scalars; ++i) {
    const std::uint64_t bits = i % stride < data.type.width ? next() : padding;
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

std::string repeated(const Data& data, const std::vector<std::uint64_t>& pattern,
                     std::uint64_t padding) {
  std::size_t taken = 0;
  return laid_out(data, padding, [&] { return pattern[taken++ % pattern.size()]; });
}

Range integer_range(std::uint64_t bits, const ElementType& type, std::uint64_t steps) {
  const auto top_bit = std::uint64_t{1} << (type.size * 8 - 1);
  const auto bias = type.kind == ElementType::Kind::signed_integer ? top_bit : 0;
  const auto rank = bits ^ bias;
  const auto ranks_above = top_bit * 2 - 1 - rank;
  return {(rank - std::min(steps, rank)) ^ bias, (rank + std::min(steps, ranks_above)) ^ bias};
}

// The gap to the next value away from zero, or towards zero from the largest.
double one_ulp(std::uint64_t bits, const ElementType& type) {
  const double next = floating_value(bits + 1, type);
  return std::abs(floating_value(bits, type) -
                  (std::isinf(next) ? floating_value(bits - 1, type) : next));
}

// The sign of a zero does not count.
Range floating_range(std::uint64_t bits, const ElementType& type, const Tolerance& tolerance) {
  const double value = floating_value(bits, type);
  if (std::isinf(value)) return {bits, bits};
  const double slack =
      std::max(tolerance.distance, static_cast<double>(tolerance.steps) * one_ulp(bits, type));
  const double low = value - slack;
  const double high = value + slack;
  return {nearest_float(low == 0 ? -0.0 : low, type), nearest_float(high == 0 ? 0.0 : high, type)};
}

}  // namespace

std::string expanded(const Data& data, std::uint64_t seed) {
  if (data.fill == Data::Fill::listed) return repeated(data, data.listed, 0);
  if (data.fill == Data::Fill::file) return os::read_file(data.file, data.size(), data.file_offset);
  const auto& type = data.type.scalar;
  Random random(seed);
  return laid_out(data, 0, [&] {
    return is_floating(type) ? nearest_float(random.between(-1, 1), type) : random.bits();
  });
}

std::string starting_bytes(const TestArgument& argument, std::optional<std::uint8_t> unwritten) {
  auto bytes = argument.input ? expanded(*argument.input, argument.index)
                              : std::string(argument.size(), static_cast<char>(poison_byte));
  for (const auto& [start, end] : argument.unwritten) {
    if (unwritten) bytes.replace(start, end - start, end - start, static_cast<char>(*unwritten));
  }
  return bytes;
}

Data listing(const DataType& type, std::string_view bytes) {
  Data data{type, bytes.size() / type.size()};
  for (std::size_t i = 0; i < data.scalars(); ++i) {
    if (i % type.stride() < type.width) data.listed.push_back(element_bits(bytes, type.scalar, i));
  }
  return data;
}

std::vector<Bounds> allowed_values(const Data& expected) {
  const auto& type = expected.type.scalar;
  // `unchecked` stands in for padding and for a NaN.
  const auto bounds_with = [&](const Range& unchecked) {
    std::vector<std::uint64_t> lows;
    std::vector<std::uint64_t> highs;
    for (const auto bits : expected.listed) {
      const auto range = !is_floating(type)   ? integer_range(bits, type, expected.tolerance.steps)
                         : is_nan(bits, type) ? unchecked
                                              : floating_range(bits, type, expected.tolerance);
      lows.push_back(range.low);
      highs.push_back(range.high);
    }
    return Bounds{repeated(expected, lows, unchecked.low),
                  repeated(expected, highs, unchecked.high)};
  };
  if (!is_floating(type)) return {bounds_with(integer_range(0, type, ~std::uint64_t{0}))};
  std::vector allowed{bounds_with({nearest_float(-HUGE_VAL, type), nearest_float(HUGE_VAL, type)})};
  if (expected.type.stride() != expected.type.width || lists_nan(expected)) {
    const auto not_a_number = nearest_float(std::nan(""), type);
    allowed.push_back(bounds_with({not_a_number, not_a_number}));
  }
  return allowed;
}

std::vector<std::size_t> numbers_in_place_of_nan(const Data& expected, std::string_view actual) {
  if (!lists_nan(expected)) return {};
  const auto& type = expected.type.scalar;
  const auto listed = expanded(expected, 0);
  std::vector<std::size_t> scalars;
  for (std::size_t i = 0; i < expected.scalars(); ++i) {
    if (is_nan(element_bits(listed, type, i), type) &&
        !is_nan(element_bits(actual, type, i), type)) {
      scalars.push_back(i);
    }
  }
  return scalars;
}

std::string place_of(const TestArgument& argument, const DataType& type, std::size_t scalar) {
  const auto element = scalar / type.stride();
  const auto [width, height, depth] = argument.image.region;
  const auto layer = depth > 1 ? text::format(", {}", element / width / height) : "";
  return (argument.kind == TestArgument::Kind::image
              ? text::format("({}, {}{})", element % width, element / width % height, layer)
              : text::format("[{}]", element)) +
         (type.width == 1 ? "" : text::format(".s{:x}", scalar % type.stride()));
}

}  // namespace clprobe::launch
