#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "opencl/variables.hpp"

namespace clprobe {

// A function that the driver will call. Reproducers carry a helper of the same name.
template <class Pointer>
struct Callback {
  Pointer function;
  const char* name;
};

// One argument of a call: the bits that the driver gets, and how C would write them. Every
// parameter of the OpenCL API is an integer or a pointer. Strings must outlive the operand.
class Operand {
 public:
  template <std::integral T>
  Operand(T number)
      : kind_(std::is_signed_v<T> ? Kind::signed_number : Kind::number),
        bits_(static_cast<std::uint64_t>(number)) {}
  Operand(Named constant);
  Operand(std::nullptr_t);
  Operand(const char* string);
  Operand(const std::string& string) : Operand(string.c_str()) {}
  template <class T>
  Operand(const Host<T>& host) : Operand(address_of(host)) {}
  template <class T>
  Operand(const Handle<T>& handle) : Operand(value_of(handle)) {}
  template <class T>
  Operand(const Element<T>& element) : Operand(value_of(element.span)) {}
  template <class Pointer>
  Operand(Callback<Pointer> callback)
      : Operand(Named{reinterpret_cast<std::intptr_t>(callback.function), callback.name}) {}

  static Operand value_of(const Span& span);
  static Operand address_of(const Span& span);

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(static_cast<std::uintptr_t>(bits_));
    } else {
      return static_cast<T>(bits_);
    }
  }
  trace::Operand described() const;

 private:
  enum class Kind : std::uint8_t { number, signed_number, named, string, value, address };

  Operand(Kind kind, std::uint64_t bits, Span span);

  Kind kind_;
  std::uint64_t bits_;
  const char* spelling_ = nullptr;
  Span span_;
};

// An Operand that fits a parameter of type P. Raw pointers do not, as the trace cannot see behind
// them. NAMED() fits anything, for a call that passes nonsense on purpose.
template <class P>
struct Parameter : Operand {
  // clang-format off
  template <std::integral T> requires std::integral<P>
  Parameter(T number) : Operand(number) {}
  Parameter(Named constant) : Operand(constant) {}
  Parameter(std::nullptr_t) requires std::is_pointer_v<P> : Operand(nullptr) {}
  template <std::convertible_to<std::string> S> requires (std::same_as<P, const char*> && !std::is_null_pointer_v<S>)
  Parameter(const S& string) : Operand(string) {}
  template <class T> requires std::convertible_to<T*, P>
  Parameter(const Host<T>& host) : Operand(host) {}
  template <class T> requires (std::same_as<T, P> || std::convertible_to<T*, P>)
  Parameter(const Handle<T>& handle) : Operand(std::same_as<T, P> ? value_of(handle) : address_of(handle)) {}
  template <std::convertible_to<P> T>
  Parameter(const Element<T>& element) : Operand(element) {}
  Parameter(Callback<P> callback) : Operand(callback) {}
  // clang-format on
};

// One member of a struct, for Calls::record().
struct Member {
  const char* name;
  std::size_t offset;
  std::size_t size;
  Operand value;
};

}  // namespace clprobe

#define MEMBER(type, name, value) \
  (::clprobe::Member{#name, offsetof(type, name), sizeof(type::name), value})
