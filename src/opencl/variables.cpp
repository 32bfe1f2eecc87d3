#include "opencl/variables.hpp"

#include <array>
#include <bit>

namespace clprobe {

ElementType number_type(ElementType::Kind kind, std::size_t size) {
  constexpr std::array<std::array<const char*, 4>, 3> names{
      {{"cl_char", "cl_short", "cl_int", "cl_long"},
       {"cl_uchar", "cl_ushort", "cl_uint", "cl_ulong"},
       {"", "cl_half", "cl_float", "cl_double"}}};
  const auto width = static_cast<std::size_t>(std::countr_zero(size));
  return {names.at(static_cast<std::size_t>(kind)).at(width), kind, size};
}

Variable::~Variable() {
  if (release) release();
}

Span::Span(std::shared_ptr<Variable> variable)
    : variable_(std::move(variable)), count_(variable_->count) {}

Span::Span(const Span& whole, std::size_t first, std::size_t count)
    : variable_(whole.variable_), first_(whole.first_ + first), count_(count) {
  if (first + count > whole.count_) throw std::out_of_range("a slice is past the end of its array");
}

}  // namespace clprobe
