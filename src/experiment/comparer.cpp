#include "experiment/comparer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "opencl/variables.hpp"

namespace clprobe::experiment {
namespace {

bool is_floating(const ElementType& type) { return type.kind == ElementType::Kind::floating; }

bool stores_differ(const Output::Memory& ours, const Output::Memory& theirs, std::size_t start,
                   std::size_t size) {
  const auto* a = ours.after->data();
  const auto* b = theirs.after->data();
  if (std::memcmp(a + start, b + start, size) == 0) return false;
  const auto* a_before = ours.before->data();
  const auto* b_before = theirs.before->data();
  for (auto i = start; i < start + size; ++i) {
    if (a[i] != b[i] && (a[i] != a_before[i] || b[i] != b_before[i])) return true;
  }
  return false;
}

class Comparison {
 public:
  Comparison(const Output::Memory& ours, const Output::Memory& theirs, const Reading& reading)
      : ours_(*ours.after),
        theirs_(*theirs.after),
        reading_(reading),
        usual_(std::min(usual_size(ours, reading), usual_size(theirs, reading))) {}

  bool are_close(std::size_t offset, const ElementType& type) const {
    const auto a = reading_.number_at(ours_, offset);
    const auto b = reading_.number_at(theirs_, offset);
    if (is_floating(type)) return are_close(a, b, type);
    return (reading_.is_quantised && std::abs(a - b) <= 1) || are_addresses(offset) ||
           (reading_.may_hide_floats && (hide_close(element_type<cl_float>(), offset) ||
                                         hide_close(element_type<cl_double>(), offset)));
  }

 private:
  bool are_close(double a, double b, const ElementType& type) const {
    if (a == b || (std::isnan(a) && std::isnan(b))) return true;
    if (!std::isfinite(a) || !std::isfinite(b)) return reading_.is_finite;
    const auto size = std::max(std::abs(a), std::abs(b));
    // A denormal may be flushed.
    const auto least_normal = type.size == sizeof(cl_half)    ? 0x1p-14
                              : type.size == sizeof(cl_float) ? 0x1p-126
                                                              : 0x1p-1022;
    return size < least_normal ||
           std::abs(a - b) <= reading_.tolerance_for(type) * std::max(size, usual_);
  }

  bool hide_close(const ElementType& type, std::size_t offset) const {
    const auto index = offset / type.size;
    if ((index + 1) * type.size > ours_.size()) return false;
    const auto a = floating_value(element_bits(ours_, type, index), type);
    const auto b = floating_value(element_bits(theirs_, type, index), type);
    return is_likely_float(a) && is_likely_float(b) && are_close(a, b, type);
  }

  // A kernel may store pointers, and each run has its buffers elsewhere.
  bool are_addresses(std::size_t offset) const {
    static const auto word = element_type<cl_ulong>();
    const auto index = offset / word.size;
    if ((index + 1) * word.size > ours_.size()) return false;
    const auto a = element_bits(ours_, word, index);
    const auto b = element_bits(theirs_, word, index);
    constexpr std::uint64_t alignment = 64;
    return a >> 46U == 1 && b >> 46U == 1 && a % alignment == b % alignment;
  }

  std::string_view ours_;
  std::string_view theirs_;
  const Reading& reading_;
  double usual_;
};

}  // namespace

bool stores_differ(const Output::Memory& ours, const Output::Memory& theirs) {
  return ours.after != theirs.after &&
         (ours.after != ours.before || theirs.after != theirs.before) &&
         stores_differ(ours, theirs, 0, ours.after->size());
}

double usual_size(const Output::Memory& memory, const Reading& reading) {
  constexpr std::size_t most_samples = 1U << 14U;
  std::vector<double> sizes;
  for (const auto& part : reading.all_parts()) {
    const auto elements = (std::min(memory.after->size(), part.end) - part.start) / part.size;
    const auto stride = (elements * part.scalars.size() / most_samples) | 1U;
    for (std::size_t element = 0; element < elements; element += stride) {
      for (const auto& scalar : part.scalars) {
        const auto offset = part.start + element * part.size + scalar.offset;
        if (!is_floating(scalar.type) ||
            part.bits_at(*memory.before, offset) == part.bits_at(*memory.after, offset))
          continue;
        if (const auto value = part.number_at(*memory.after, offset);
            std::isfinite(value) && value != 0)
          sizes.push_back(std::abs(value));
      }
    }
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return *middle;
}

Offsets differences_in(const Output::Memory& ours, const Output::Memory& theirs,
                       const Reading& reading) {
  Offsets all;
  for (const auto& part : reading.all_parts()) {
    const Comparison comparison(ours, theirs, part);
    Offsets offsets;
    part.for_each(ours.after->size(), [&](std::size_t offset, const ElementType& type) {
      if (stores_differ(ours, theirs, offset, type.size) && !comparison.are_close(offset, type))
        offsets.push_back(offset);
    });
    const auto lane = part.padded_lane_size;
    const auto is_padding = [&](std::size_t offset) {
      return (offset - part.origin) / lane % 4 == 3;
    };
    if (lane == 0 || !std::all_of(offsets.begin(), offsets.end(), is_padding))
      all.insert(all.end(), offsets.begin(), offsets.end());
  }
  return all;
}

bool includes(const Differences& differences, std::size_t argument, std::size_t offset) {
  const auto found = differences.find(argument);
  return found != differences.end() &&
         std::binary_search(found->second.begin(), found->second.end(), offset);
}

Differences without(Differences differences, const Differences& others) {
  return filtered(std::move(differences), [&](std::size_t argument, std::size_t offset) {
    return !includes(others, argument, offset);
  });
}

void add(Differences& differences, const Differences& others) {
  for (const auto& [argument, offsets] : others) {
    const auto own = std::exchange(differences[argument], {});
    std::set_union(own.begin(), own.end(), offsets.begin(), offsets.end(),
                   std::back_inserter(differences[argument]));
  }
}

}  // namespace clprobe::experiment
