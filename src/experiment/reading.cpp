#include "experiment/reading.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernel_source/struct_layout.hpp"
#include "launch/keywords.hpp"
#include "launch/words.hpp"

namespace clprobe::experiment {
namespace {

using launch::DataType;

void read_as(Reading& reading, const DataType& type) {
  reading.size = type.size();
  reading.vector = type;
  reading.scalars.clear();
  for (std::size_t i = 0; i < type.width; ++i)
    reading.scalars.push_back({i * type.scalar.size, type.scalar});
}

// By what the kernel has stored there, or else by what it was given.
bool looks_like(const ElementType& type, const Output::Memory& sample) {
  if (!sample.after || sample.after->size() % type.size != 0) return false;
  constexpr std::size_t most_samples = 4096;
  const auto count = sample.after->size() / type.size;
  std::size_t seen = 0;
  std::size_t likely = 0;
  for (std::size_t i = 0; i < count; i += (count / most_samples) | 1U) {
    const auto bits = element_bits(*sample.after, type, i);
    const auto value = floating_value(bits, type);
    if (value == 0 || std::isnan(value) ||
        (sample.after != sample.before && bits == element_bits(*sample.before, type, i)))
      continue;
    ++seen;
    likely += is_likely_float(value) || std::isinf(value) ? 1 : 0;
  }
  return seen > 0 && 10 * likely >= 9 * seen;
}

}  // namespace

bool is_likely_float(double value) { return std::abs(value) > 1e-12 && std::abs(value) < 1e12; }

const Reading& Reading::part_at(std::size_t offset) const {
  if (parts.empty()) return *this;
  return *std::partition_point(parts.begin(), parts.end() - 1,
                               [&](const Reading& one) { return one.end <= offset; });
}

const Reading::Scalar& Reading::scalar_at(std::size_t offset) const {
  const auto& part = part_at(offset);
  const auto within = (offset - part.start) % part.size;
  return *std::partition_point(part.scalars.begin(), part.scalars.end() - 1,
                               [&](const Scalar& one) { return one.offset < within; });
}

std::uint64_t Reading::bits_at(std::string_view bytes, std::size_t offset) const {
  return element_bits(bytes.substr(offset), scalar_at(offset).type, 0);
}

double Reading::number_at(std::string_view bytes, std::size_t offset) const {
  const auto& type = scalar_at(offset).type;
  const auto bits = bits_at(bytes, offset);
  if (type.kind == ElementType::Kind::floating) return floating_value(bits, type);
  return type.kind == ElementType::Kind::signed_integer
             ? static_cast<double>(signed_value(bits, type))
             : static_cast<double>(bits);
}

double Reading::tolerance_for(const ElementType& type) const {
  if (type.size == sizeof(cl_half)) return 0x1p-6;
  if (type.size == sizeof(cl_double)) return is_relaxed ? 0x1p-26 : 0x1p-40;
  return is_relaxed ? 0x1p-8 : 0x1p-13;
}

Reading reading_for(const launch::TestArgument& argument, const Declared& declared,
                    const Program& program, const kernel_source::Traits& traits,
                    const Output::Memory& sample) {
  const auto options = program.original().all_options();
  Reading reading{
      .is_relaxed = text::matches_any({"*-cl-fast-relaxed*", "*-cl-unsafe*"}, options) ||
                    has_fast_math(program.modules()),
      .is_finite = text::matches_any({"*-cl-fast-relaxed*", "*-cl-finite*"}, options)};
  const auto size = argument.size();
  read_as(reading,
          {size % sizeof(cl_uint) == 0 ? element_type<cl_uint>() : element_type<cl_uchar>()});
  if (argument.kind == launch::TestArgument::Kind::image) {
    const auto* channel = choice_for(launch::channel_types, argument.image.channel_type.value);
    reading.is_opaque = channel == nullptr || channel->is_packed;
    reading.is_quantised = !reading.is_opaque && text::contains(channel->word, "norm");
    read_as(reading, argument.data().type);
    return reading;
  }
  if (auto known = launch::type_named(declared.type)) {
    if (size % known->size() != 0) known->width = 1;
    if (size % known->size() == 0) read_as(reading, *known);
  } else if (const auto& layout = declared.layout) {
    reading.size = layout->size;
    reading.vector.reset();
    reading.scalars.clear();
    for (const auto& [offset, scalar, path] : layout->scalars)
      reading.scalars.push_back({offset, launch::type_named(scalar).value().scalar, path});
    return reading;
  } else {
    reading.is_opaque = !declared.is_void;
  }
  if (reading.scalars.front().type.kind != ElementType::Kind::floating) {
    reading.may_hide_floats =
        program.is_native() || traits.reinterprets || (traits.has_floats && reading.is_opaque);
    if (reading.may_hide_floats && !traits.has_only_doubles &&
        looks_like(element_type<cl_float>(), sample)) {
      read_as(reading, {element_type<cl_float>()});
    } else if (reading.may_hide_floats && (traits.has_doubles || program.is_native()) &&
               looks_like(element_type<cl_double>(), sample)) {
      read_as(reading, {element_type<cl_double>()});
    }
  }
  reading.is_opaque = reading.is_opaque || traits.hides_padding;
  // Behind a cast, every fourth may be the padding of a vector of three.
  if (const auto lane = launch::type_named(traits.three_lanes_of);
      lane && traits.casts_pointers && reading.scalars.size() == 1)
    reading.padded_lane_size = lane->size();
  return reading;
}

std::string nudged_values(std::string bytes, const Reading& reading, double step) {
  reading.for_each(bytes.size(), [&](std::size_t offset, const ElementType& type) {
    if (type.kind != ElementType::Kind::floating) return;
    // A half has too few digits to show so small a change.
    const auto own = type.size == sizeof(cl_half) ? std::copysign(0x1p-8, step) : step;
    const auto share =
        static_cast<double>((offset / type.size * 0x9E3779B1U >> 13U) & 7U) / 4 - 0.875;
    const auto value = reading.number_at(bytes, offset);
    if (!std::isfinite(value * 2) || std::abs(value) > 1e38) return;
    const auto bits = launch::nearest_float(value * (1 + own * share), type);
    std::memcpy(&bytes[offset], &bits, type.size);
  });
  return bytes;
}

}  // namespace clprobe::experiment
