#include "model/value.hpp"

#include <algorithm>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {

const Value* Fields::find(std::string_view name) const {
  for (const auto& entry : entries) {
    if (entry.name == name) return &entry.value;
  }
  return nullptr;
}

void Fields::set(std::string_view name, Value value) {
  for (auto& entry : entries) {
    if (entry.name == name) {
      entry.value = std::move(value);
      return;
    }
  }
  entries.push_back({std::string(name), std::move(value)});
}

bool Fields::operator==(const Fields& other) const {
  return entries.size() == other.entries.size() &&
         std::all_of(entries.begin(), entries.end(), [&](const Field& entry) {
           const auto* value = other.find(entry.name);
           return value != nullptr && *value == entry.value;
         });
}

Value::Value() = default;
Value::Value(bool flag) : data(flag) {}
Value::Value(double number) : data(number) {}
Value::Value(std::string string) : data(std::move(string)) {}
Value::Value(std::string_view string) : data(std::string(string)) {}
Value::Value(const char* string) : data(std::string(string)) {}
Value::Value(List list) : data(std::move(list)) {}
Value::Value(const std::vector<std::string>& strings)
    : data(List(strings.begin(), strings.end())) {}
Value::Value(Fields fields) : data(std::move(fields)) {}
Value::Value(std::uint64_t bits, bool is_signed) : data(bits) {
  if (is_signed && static_cast<std::int64_t>(bits) < 0) data = static_cast<std::int64_t>(bits);
}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

bool Value::operator==(const Value& other) const { return data == other.data; }

std::string to_text(const Value& value) {
  if (const auto* string = value.as<std::string>()) return *string;
  if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
  if (const auto* number = value.as<std::uint64_t>()) return std::to_string(*number);
  if (const auto* number = value.as<std::int64_t>()) return std::to_string(*number);
  if (const auto* number = value.as<double>()) return text::format("{}", *number);
  text::Strings pieces;
  if (const auto* list = value.as<Value::List>()) {
    for (const auto& item : *list) pieces.push_back(to_text(item));
  } else if (const auto* fields = value.as<Fields>()) {
    for (const auto& [name, item] : fields->entries) pieces.push_back(name + " " + to_text(item));
  }
  return text::join(pieces, ", ");
}

}  // namespace clprobe
