#include "model/value.hpp"

#include <cmath>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {

const Value* field(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found != fields.end() ? &found->second : nullptr;
}

void make_whole_numbers_integers(Value& value) {
  const auto* real = held<double>(&value);
  if (real != nullptr && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    value = *real < 0 ? Value(value.get<std::int64_t>()) : Value(value.get<std::uint64_t>());
  }
  if (!value.is_structured()) return;
  for (auto& item : value) make_whole_numbers_integers(item);
}

std::string to_text(const Value& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return text::format("{}", value.get<double>());
  if (value.is_primitive() && !value.is_null()) return value.dump();
  text::Strings pieces;
  for (auto item = value.begin(); item != value.end(); ++item) {
    pieces.push_back((value.is_object() ? item.key() + " " : "") + to_text(*item));
  }
  return text::join(pieces, ", ");
}

}  // namespace clprobe
