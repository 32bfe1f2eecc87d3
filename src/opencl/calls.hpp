#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/trace.hpp"
#include "opencl/functions.hpp"
#include "opencl/operand.hpp"
#include "opencl/tracer.hpp"
#include "opencl/variables.hpp"

namespace clprobe {

class Loader;

// A call that had to succeed did not.
struct CallFailed : std::runtime_error {
  CallFailed(const char* failed_function, cl_int failed_status);
  const char* function;
  cl_int status;
};

// The loader lacks a function, which is no fault of the driver's.
struct FunctionMissing : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Result>
struct Tried {
  Result result;
  Status status;
};

using Variables = std::vector<std::shared_ptr<Variable>>;

// The traced layer: the only way to OpenCL, and the only maker of variables. It serves one thread,
// and keeps its variables alive, because commands may still be using them.
class Calls {
 public:
  Calls(Loader& loader, Tracer& tracer) : loader_(loader), tracer_(tracer) {}

  // For functions that return a status. call() throws CallFailed unless it is CL_SUCCESS.
  template <class... P>
  void call(cl::Function<cl_int(P...)> function, Parameter<std::type_identity_t<P>>... arguments) {
    invoke(target(function), std::array<Operand, sizeof...(P)>{arguments...}, {}, {});
  }
  template <class... P>
  Status try_call(cl::Function<cl_int(P...)> function,
                  Parameter<std::type_identity_t<P>>... arguments) {
    const auto status = new_status(function.name);
    invoke(target(function), std::array<Operand, sizeof...(P)>{arguments...}, {}, status.variable);
    return status;
  }
  template <class... P>
  void call(cl::Function<void(P...)> function, Parameter<std::type_identity_t<P>>... arguments) {
    invoke(target(function), std::array<Operand, sizeof...(P)>{arguments...}, {}, {});
  }

  // For functions that return an object. Leave out their last parameter, the error code.
  template <class T, class... P, class... A>
  Handle<T> create(cl::Function<T(P...)> function, const A&... arguments) {
    auto object = handle<T>();
    invoke(target(function), leading(function, arguments...), object, {});
    return object;
  }
  template <class T, class... P, class... A>
  Tried<Handle<T>> try_create(cl::Function<T(P...)> function, const A&... arguments) {
    Tried<Handle<T>> tried{handle<T>(), new_status(function.name)};
    invoke(target(function), leading(function, arguments...), tried.result, tried.status.variable);
    return tried;
  }

  // For functions that return `count` elements of memory: clEnqueueMapBuffer, clEnqueueMapImage and
  // clSVMAlloc. Leave out the error code. The probe unmaps or frees the memory.
  template <class T, class... P, class... A>
  Host<T> obtain(std::size_t count, cl::Function<void*(P...)> function, const A&... arguments) {
    Host<T> memory(declare_pointer(element_type<T>(), count));
    invoke(target(function), leading(function, arguments...), memory, {});
    return memory;
  }
  template <class T, class... P, class... A>
  Tried<Host<T>> try_obtain(std::size_t count, cl::Function<void*(P...)> function,
                            const A&... arguments) {
    Tried<Host<T>> tried{Host<T>(declare_pointer(element_type<T>(), count)),
                         new_status(function.name)};
    invoke(target(function), leading(function, arguments...), tried.result, tried.status.variable);
    return tried;
  }

  // For clGet...Info functions. Leave out the last three parameters.
  template <class T, class F, class... A>
  Host<T> query(F function, const A&... arguments) {
    auto answer = single<T>("answer");
    call(function, arguments..., sizeof(T), answer, nullptr);
    return answer;
  }
  template <class F, class... A>
  Text query_text(F function, const A&... arguments) {
    const auto size = size_variable();
    call(function, arguments..., 0, nullptr, size);
    Text answer(declare_sized("text", element_type<char>(), size.element()));
    if (size[0] > 0) call(function, arguments..., size.element(), answer, nullptr);
    return answer;
  }

  // The loader's function itself, for a callback, or for a loop that has to be tight.
  template <class R, class... P>
  auto untraced(cl::Function<R(P...)> function) {
    return reinterpret_cast<R(CL_API_CALL*)(P...)>(address_of(function.name));
  }
  // Runs untraced calls of the function, so that a crash among them is laid to it.
  void inside(const char* function, const std::function<void()>& calls) noexcept;

  // A null handle for a call to fill in. Whatever it then holds is released with it.
  template <class T>
  Handle<T> handle() {
    return Handle<T>(declare_handle(element_type<T>()));
  }
  // Releases the object now, and requires that to succeed.
  void release(const Span& object);

  // Host memory, aligned for any OpenCL type. `stem` names it in reproducers. What is given no
  // value starts poisoned.
  template <class T>
  Host<T> host(const std::vector<T>& values, const char* stem = "input") {
    return Host<T>(declare_array(stem, element_type<T>(), values.size(), bytes_of(values)));
  }
  template <class T>
  Host<T> poisoned(std::size_t count, const char* stem = "output") {
    return Host<T>(declare_array(stem, element_type<T>(), count, {}));
  }
  template <class T>
  Host<T> single(const char* stem) {
    return Host<T>(declare_scalar(stem, element_type<T>()));
  }
  Host<std::size_t> size_variable();
  // As many bytes as the driver has asked for.
  Host<unsigned char> sized_bytes(const Element<std::size_t>& size, const char* stem);
  Text string(std::string_view content, const char* stem);
  // An array of constants, handles or pointers, such as a wait list.
  template <class T>
  Host<T> list(const std::vector<Operand>& items) {
    return Host<T>(declare_list(element_type<T>(), items));
  }
  Host<std::size_t> sizes(const std::vector<std::size_t>& values);
  // A struct, whose other members are zero.
  template <class T>
  Host<T> record(const std::vector<Member>& members) {
    return Host<T>(declare_record(element_type<T>(), members));
  }
  template <class T>
  void store(const Host<T>& target, const std::vector<T>& values) {
    store_bytes(target, bytes_of(values));
  }

  // The untyped forms, for callers that learn types at run time.
  std::shared_ptr<Variable> declare_array(const char* stem, const ElementType& type,
                                          std::size_t count, std::string_view start);
  void store_bytes(const Span& target, std::string_view bytes);

  // Notes that the host has just done what the reproducers' helper of this name does.
  void note_helper(const char* helper, const std::vector<Operand>& arguments,
                   const Span& result = {});
  // Notes that the probe has done something that no reproducer can repeat.
  void note_untraceable(std::string why);
  // The platform or the device, which a reproducer finds by itself.
  std::shared_ptr<Variable> declare_given(const char* stem, const Span& value);

  // Whether this run is for a reproducer.
  bool is_tracing() const { return tracer_.is_tracing(); }

 protected:
  void note(const trace::Step& step);
  std::shared_ptr<Variable> declare_pointer(const ElementType& type, std::size_t count,
                                            const char* stem = "mapped");

  Loader& loader_;
  Tracer& tracer_;
  Variables kept_;

 private:
  struct Target {
    const char* name;
    trace::Call::Errors errors;
    std::uint64_t (*enter)(void* function, const Operand* arguments);
  };

  template <class R, class... P, std::size_t... I>
  static std::uint64_t enter_with(void* function, const Operand* arguments,
                                  std::index_sequence<I...> /*indices*/) {
    const auto typed = reinterpret_cast<R(CL_API_CALL*)(P...)>(function);
    if constexpr (std::is_void_v<R>) {
      typed(arguments[I].template as<P>()...);
      return 0;
    } else if constexpr (std::is_pointer_v<R>) {
      return reinterpret_cast<std::uintptr_t>(typed(arguments[I].template as<P>()...));
    } else {
      return static_cast<std::uint64_t>(typed(arguments[I].template as<P>()...));
    }
  }

  template <class R, class... P>
  static constexpr bool takes_error_code = std::is_pointer_v<R>&&
      std::same_as<decltype((std::type_identity<P>{}, ...)), std::type_identity<cl_int*>>;

  template <class R, class... P>
  static Target target(cl::Function<R(P...)> function) {
    using Errors = trace::Call::Errors;
    constexpr auto otherwise = takes_error_code<R, P...> ? Errors::last_argument : Errors::none;
    return {function.name, std::same_as<R, cl_int> ? Errors::returned : otherwise,
            [](void* address, const Operand* arguments) {
              return enter_with<R, P...>(address, arguments, std::index_sequence_for<P...>());
            }};
  }

  // Checks each argument against its parameter.
  template <class... P>
  static std::array<Operand, sizeof...(P)> fit(Parameter<std::type_identity_t<P>>... arguments) {
    return {arguments...};
  }
  template <class R, class... P, class... A>
  static auto leading(cl::Function<R(P...)> /*function*/, const A&... arguments) {
    if constexpr (takes_error_code<R, P...>) {
      return fit<P...>(arguments..., nullptr);
    } else {
      return fit<P...>(arguments...);
    }
  }

  void invoke(const Target& called, std::span<const Operand> arguments, const Span& result,
              const Span& status, bool is_cleanup = false);
  std::uint64_t enter(const Target& called, void* function, const Operand* arguments) noexcept;
  void* address_of(const char* function);
  static Target releaser(const ElementType& type);

  std::shared_ptr<Variable> declare(trace::Declare declaration, std::size_t bytes, char fill);
  std::shared_ptr<Variable> declare_scalar(const char* stem, const ElementType& type);
  std::shared_ptr<Variable> declare_handle(const ElementType& type);
  std::shared_ptr<Variable> declare_sized(const char* stem, const ElementType& type,
                                          const Element<std::size_t>& size);
  std::shared_ptr<Variable> declare_list(const ElementType& type,
                                         const std::vector<Operand>& items);
  std::shared_ptr<Variable> declare_record(const ElementType& type,
                                           const std::vector<Member>& members);
  Status new_status(const char* function);
};

}  // namespace clprobe
