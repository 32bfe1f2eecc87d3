#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace clprobe {

// A property, a fact, or anything else that JSON can hold.
using Value = nlohmann::json;
using Values = Value::array_t;
using Fields = Value::object_t;  // sorted by name

// Null if there is no such field.
const Value* field(const Fields& fields, std::string_view name);

// Null unless there is a value, and it is a T.
template <class T>
const T* held(const Value* value) {
  return value != nullptr ? value->get_ptr<const T*>() : nullptr;
}

// Makes 4.0 into 4 throughout, since programs that rewrite JSON spell whole numbers either way.
void make_whole_numbers_integers(Value& value);

// For people: strings as they are, lists and fields separated by commas.
std::string to_text(const Value& value);

}  // namespace clprobe
