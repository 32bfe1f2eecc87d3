#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clprobe {

struct Field;
struct Value;

// Named values, in the order in which they were first set.
struct Fields {
  std::vector<Field> entries;

  const Value* find(std::string_view name) const;
  void set(std::string_view name, Value value);
  bool operator==(const Fields& other) const;
};

// A property, a fact, or anything else that JSON can hold. It spares all files but one the cost of
// compiling a JSON library.
struct Value {
  using List = std::vector<Value>;
  // Only negative numbers are held as int64_t, so that equal numbers compare equal.
  std::variant<std::monostate, bool, std::uint64_t, std::int64_t, double, std::string, List, Fields>
      data;

  Value();
  Value(bool flag);
  Value(double number);
  Value(std::string string);
  Value(std::string_view string);
  Value(const char* string);
  Value(List list);
  Value(const std::vector<std::string>& strings);
  Value(Fields fields);
  template <std::integral T>
  Value(T number) : Value(static_cast<std::uint64_t>(number), std::is_signed_v<T>) {}
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  // Null unless the value is a T.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&data);
  }
  bool operator==(const Value& other) const;

 private:
  Value(std::uint64_t bits, bool is_signed);
};

struct Field {
  std::string name;
  Value value;
};

// For people: strings as they are, lists and fields separated by commas.
std::string to_text(const Value& value);

}  // namespace clprobe
