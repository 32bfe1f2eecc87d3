#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "model/trace.hpp"
#include "opencl/headers.hpp"

// Everything that passes between a probe and a driver lives in a variable that the trace knows by
// number. Copies of a Host or a Handle share their variable. Calls makes them.
namespace clprobe {

// A 16-bit float, which CL/cl_half.h converts.
enum class Half : std::uint16_t {};

// The C names of what is neither a number nor a character.
template <class T>
inline constexpr const char* c_name = nullptr;
#define CLPROBE_C_NAME(...) \
  template <>               \
  inline constexpr const char* c_name<__VA_ARGS__> = #__VA_ARGS__
CLPROBE_C_NAME(cl_platform_id);
CLPROBE_C_NAME(cl_device_id);
CLPROBE_C_NAME(cl_context);
CLPROBE_C_NAME(cl_command_queue);
CLPROBE_C_NAME(cl_mem);
CLPROBE_C_NAME(cl_program);
CLPROBE_C_NAME(cl_kernel);
CLPROBE_C_NAME(cl_event);
CLPROBE_C_NAME(cl_sampler);
CLPROBE_C_NAME(cl_image_format);
CLPROBE_C_NAME(cl_image_desc);
CLPROBE_C_NAME(cl_buffer_region);
CLPROBE_C_NAME(const char*);
CLPROBE_C_NAME(const unsigned char*);
CLPROBE_C_NAME(unsigned char*);
CLPROBE_C_NAME(void*);
CLPROBE_C_NAME(const void*);
#undef CLPROBE_C_NAME

ElementType number_type(ElementType::Kind kind, std::size_t size);

template <class T>
ElementType element_type() {
  using Kind = ElementType::Kind;
  if constexpr (std::same_as<T, char>) {
    return {"char", Kind::signed_integer, 1};
  } else if constexpr (std::integral<T>) {
    return number_type(std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer,
                       sizeof(T));
  } else if constexpr (std::floating_point<T> || std::same_as<T, Half>) {
    return number_type(Kind::floating, sizeof(T));
  } else {
    static_assert(c_name<T> != nullptr, "the trace cannot name this type");
    return {c_name<T>, Kind::other, sizeof(T)};
  }
}

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

struct Variable {
  trace::VariableId id = trace::no_variable;
  trace::Declare::Form form = trace::Declare::Form::scalar;
  ElementType type;
  std::size_t count = 0;
  char* data = nullptr;  // into `storage`, or into the driver's memory
  std::vector<char> storage;
  std::function<void()> release;  // of the OpenCL object that it holds

  Variable() = default;
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable();
};

// Consecutive elements of a variable.
class Span {
 public:
  Span() = default;
  explicit Span(std::shared_ptr<Variable> variable);
  Span(const Span& whole, std::size_t first, std::size_t count);

  Variable& variable() const { return *variable_; }
  const ElementType& type() const { return variable_->type; }
  std::size_t first() const { return first_; }
  std::size_t size() const { return count_; }
  std::size_t size_in_bytes() const { return count_ * type().size; }
  char* address() const { return variable_->data + first_ * type().size; }
  std::string_view bytes() const { return {address(), size_in_bytes()}; }
  // False for one that was default-constructed.
  explicit operator bool() const { return variable_ != nullptr; }

 private:
  std::shared_ptr<Variable> variable_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

// The value of one element. A reproducer reads it at run time, where a plain number is fixed.
template <class T>
struct Element {
  Span span;
};

// Host memory. A call takes it as a pointer. Change it through Calls::store().
template <class T>
class Host : public Span {
 public:
  using Span::Span;

  const T* begin() const { return reinterpret_cast<const T*>(address()); }
  const T* end() const { return begin() + size(); }
  const T& operator[](std::size_t index) const {
    if (index >= size()) throw std::out_of_range("an index is past the end of a host array");
    return begin()[index];
  }
  std::vector<T> values() const { return {begin(), end()}; }
  Host slice(std::size_t first, std::size_t count) const { return {*this, first, count}; }
  Element<T> element(std::size_t index = 0) const { return {slice(index, 1)}; }
};

// A string that ends in a zero, as drivers and reproducers hold it.
class Text : public Host<char> {
 public:
  using Host::Host;
  std::string_view view() const { return bytes().substr(0, bytes().find('\0')); }
};

// An OpenCL object. A call takes it by value, or by address where it wants a pointer to one.
template <class T>
class Handle : public Span {
 public:
  using Span::Span;
  T get() const { return *reinterpret_cast<const T*>(address()); }
};

using Platform = Handle<cl_platform_id>;
using Device = Handle<cl_device_id>;
using Context = Handle<cl_context>;
using Queue = Handle<cl_command_queue>;
using Memory = Handle<cl_mem>;
using Program = Handle<cl_program>;
using Kernel = Handle<cl_kernel>;
using Event = Handle<cl_event>;
using Sampler = Handle<cl_sampler>;

// What a call that may fail has answered.
struct Status {
  Host<cl_int> variable;
  const char* function = "";

  cl_int code() const { return variable[0]; }
  bool ok() const { return code() == CL_SUCCESS; }
};

}  // namespace clprobe
