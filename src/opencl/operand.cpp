#include "opencl/operand.hpp"

#include "text/format.hpp"

namespace clprobe {
namespace {

using Form = trace::Declare::Form;

bool is_single(const Span& span) {
  const auto form = span.variable().form;
  return form == Form::given || form == Form::scalar || form == Form::record;
}

}  // namespace

Operand::Operand(Kind kind, std::uint64_t bits, Span span)
    : kind_(kind), bits_(bits), span_(std::move(span)) {}

Operand::Operand(Named constant)
    : kind_(Kind::named),
      bits_(static_cast<std::uint64_t>(constant.value)),
      spelling_(constant.name) {}

Operand::Operand(std::nullptr_t) : Operand(Named{0, "NULL"}) {}

Operand::Operand(const char* string)
    : kind_(Kind::string), bits_(reinterpret_cast<std::uintptr_t>(string)), spelling_(string) {}

Operand Operand::value_of(const Span& span) {
  return {Kind::value, element_bits(span.bytes(), span.type(), 0), span};
}

Operand Operand::address_of(const Span& span) {
  return {Kind::address, reinterpret_cast<std::uintptr_t>(span.address()), span};
}

trace::Operand Operand::described() const {
  switch (kind_) {
    case Kind::number:
      return {bits_ >> 63U != 0 ? text::format("{:#x}u", bits_) : std::to_string(bits_)};
    case Kind::signed_number:
      return {std::to_string(static_cast<std::int64_t>(bits_))};
    case Kind::named:
      return {spelling_};
    case Kind::string:
      return {.text = spelling_, .is_string = true};
    case Kind::value:
      return {.text = is_single(span_) ? "$" : text::format("$[{}]", span_.first()),
              .variable = span_.variable().id};
    case Kind::address:
      break;
  }
  const auto pointer = span_.first() == 0 ? "$" : text::format("$ + {}", span_.first());
  return {.text = is_single(span_) ? "&$" : pointer, .variable = span_.variable().id};
}

}  // namespace clprobe
