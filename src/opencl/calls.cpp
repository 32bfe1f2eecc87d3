#include "opencl/calls.hpp"

#include <cstring>

#include "opencl/loader.hpp"

namespace clprobe {
namespace {

using Form = trace::Declare::Form;
using Errors = trace::Call::Errors;

constexpr std::size_t alignment = 128;  // of long16, the widest type
constexpr auto poison = static_cast<char>(poison_byte);
// No honest answer to a query is this long, and allocating it might end the worker.
constexpr std::size_t largest_answer = std::size_t{1} << 30U;

ElementType size_type() {
  return {"size_t", ElementType::Kind::unsigned_integer, sizeof(std::size_t)};
}

std::vector<trace::Operand> described(std::span<const Operand> operands) {
  std::vector<trace::Operand> result;
  for (const auto& operand : operands) result.push_back(operand.described());
  return result;
}

trace::VariableId id_of(const Span& span) { return span ? span.variable().id : trace::no_variable; }

void put(char* address, const Operand& value, std::size_t size) {
  const auto bits = value.as<std::uint64_t>();
  std::memcpy(address, &bits, size);
}

}  // namespace

CallFailed::CallFailed(const char* failed_function, cl_int failed_status)
    : std::runtime_error(std::string(failed_function) + " returned " +
                         (failed_status == CL_SUCCESS ? "NULL" : status_name(failed_status))),
      function(failed_function),
      status(failed_status) {}

// An exception that escapes from a driver ends a C program, so it ends the worker too.
std::uint64_t Calls::enter(const Target& called, void* function,
                           const Operand* arguments) noexcept {
  tracer_.entering(called.name);
  const auto returned = called.enter(function, arguments);
  tracer_.returned(called.name);
  return returned;
}

void Calls::inside(const char* function, const std::function<void()>& calls) noexcept {
  tracer_.entering(function);
  calls();
  tracer_.returned(function);
}

void* Calls::address_of(const char* function) {
  void* address = loader_.function(function);
  if (address == nullptr) throw FunctionMissing(std::string("the ICD loader lacks ") + function);
  return address;
}

void Calls::invoke(const Target& called, std::span<const Operand> arguments, const Span& result,
                   const Span& status, bool is_cleanup) {
  void* function = address_of(called.name);
  const bool has_error_code = called.errors == Errors::last_argument;
  if (has_error_code) arguments = arguments.first(arguments.size() - 1);
  if (is_tracing()) {
    note(trace::Call{called.name, described(arguments), called.errors, id_of(result), id_of(status),
                     is_cleanup});
  }

  cl_int code = CL_SUCCESS;
  std::vector<Operand> passed(arguments.begin(), arguments.end());
  if (has_error_code) passed.emplace_back(reinterpret_cast<std::uintptr_t>(&code));
  const auto returned = enter(called, function, passed.data());
  if (called.errors == Errors::returned) code = static_cast<cl_int>(returned);

  if (result && result.variable().form == Form::pointer) {
    result.variable().data = Operand(returned).as<char*>();
  } else if (result) {
    put(result.address(), returned, result.type().size);
    // What a failed call returns may be no object at all.
    if (code != CL_SUCCESS) result.variable().release = nullptr;
  }
  if (status) {
    put(status.address(), code, sizeof code);
  } else if (!is_cleanup && (code != CL_SUCCESS || (result && returned == 0))) {
    note(trace::Failed{});
    throw CallFailed(called.name, code);
  }
}

Calls::Target Calls::releaser(const ElementType& type) {
  if (type.name == c_name<cl_context>) return target(cl::ReleaseContext);
  if (type.name == c_name<cl_command_queue>) return target(cl::ReleaseCommandQueue);
  if (type.name == c_name<cl_mem>) return target(cl::ReleaseMemObject);
  if (type.name == c_name<cl_program>) return target(cl::ReleaseProgram);
  if (type.name == c_name<cl_kernel>) return target(cl::ReleaseKernel);
  if (type.name == c_name<cl_event>) return target(cl::ReleaseEvent);
  if (type.name == c_name<cl_sampler>) return target(cl::ReleaseSampler);
  if (type.name == c_name<cl_device_id>) return target(cl::ReleaseDevice);
  throw std::logic_error(type.name + " cannot be released");
}

void Calls::release(const Span& object) {
  object.variable().release = nullptr;
  invoke(releaser(object.type()), std::array{Operand::value_of(object)}, {}, {});
}

void Calls::note(const trace::Step& step) {
  if (is_tracing()) tracer_.record(step);
}

void Calls::note_helper(const char* helper, const std::vector<Operand>& arguments,
                        const Span& result) {
  if (is_tracing()) note(trace::Call{helper, described(arguments), Errors::none, id_of(result)});
}

void Calls::note_untraceable(std::string why) { note(trace::Untraceable{std::move(why)}); }

void Calls::store_bytes(const Span& target, std::string_view bytes) {
  if (bytes.size() > target.size_in_bytes()) throw std::out_of_range("a store is too long");
  if (is_tracing()) {
    note(trace::Store{Operand::address_of(target).described(), target.type(), std::string(bytes)});
  }
  bytes.copy(target.address(), bytes.size());
}

std::shared_ptr<Variable> Calls::declare(trace::Declare declaration, std::size_t bytes, char fill) {
  auto variable = std::make_shared<Variable>();
  variable->id = declaration.id = tracer_.new_id();
  variable->form = declaration.form;
  variable->type = declaration.type;
  variable->count = declaration.count;
  if (declaration.form != Form::pointer) {
    variable->storage.assign(bytes + alignment, fill);
    const auto address = reinterpret_cast<std::uintptr_t>(variable->storage.data());
    variable->data = variable->storage.data() + (alignment - address % alignment) % alignment;
  }
  note(std::move(declaration));
  return kept_.emplace_back(std::move(variable));
}

std::shared_ptr<Variable> Calls::declare_array(const char* stem, const ElementType& type,
                                               std::size_t count, std::string_view start) {
  auto variable = declare({.stem = stem,
                           .type = type,
                           .form = Form::array,
                           .count = count,
                           .bytes = std::string(is_tracing() ? start : "")},
                          count * type.size, poison);
  start.copy(variable->data, count * type.size);
  return variable;
}

std::shared_ptr<Variable> Calls::declare_scalar(const char* stem, const ElementType& type) {
  const auto bytes = std::string(type.size, poison);
  return declare({.stem = stem, .type = type, .bytes = bytes}, type.size, poison);
}

std::shared_ptr<Variable> Calls::declare_handle(const ElementType& type) {
  const auto stem = type.name == c_name<cl_command_queue> ? "queue"
                    : type.name == c_name<cl_mem>         ? "buffer"
                    : type.name == c_name<cl_device_id>   ? "subdevice"
                                                          : type.name.substr(std::strlen("cl_"));
  auto variable = declare({.stem = stem, .type = type}, type.size, 0);
  // The object may outlive its maker.
  variable->release = [&loader = loader_, &tracer = tracer_, dying = variable.get()] {
    // A pointer that owns nothing, as the variable is already being destroyed.
    const Span object(std::shared_ptr<Variable>(std::shared_ptr<Variable>(), dying));
    const auto value = Operand::value_of(object);
    if (value.as<void*>() != nullptr)
      Calls(loader, tracer).invoke(releaser(dying->type), std::array{value}, {}, {}, true);
  };
  return variable;
}

std::shared_ptr<Variable> Calls::declare_given(const char* stem, const Span& value) {
  auto variable =
      declare({.stem = stem, .type = value.type(), .form = Form::given}, value.type().size, 0);
  value.bytes().copy(variable->data, value.type().size);
  return variable;
}

std::shared_ptr<Variable> Calls::declare_pointer(const ElementType& type, std::size_t count,
                                                 const char* stem) {
  return declare({.stem = stem, .type = type, .form = Form::pointer, .count = count}, 0, 0);
}

std::shared_ptr<Variable> Calls::declare_sized(const char* stem, const ElementType& type,
                                               const Element<std::size_t>& size) {
  const Operand count = size;
  const auto bytes = count.as<std::size_t>();
  if (bytes > largest_answer) {
    throw std::length_error("the driver announced an answer of " + std::to_string(bytes) +
                            " bytes");
  }
  return declare({.stem = stem,
                  .type = type,
                  .form = Form::sized,
                  .count = bytes,
                  .items = {count.described()}},
                 bytes, 0);
}

std::shared_ptr<Variable> Calls::declare_list(const ElementType& type,
                                              const std::vector<Operand>& items) {
  auto variable = declare({.stem = "list",
                           .type = type,
                           .form = Form::array,
                           .count = items.size(),
                           .items = described(items)},
                          items.size() * type.size, 0);
  for (std::size_t i = 0; i < items.size(); ++i) {
    put(variable->data + i * type.size, items[i], type.size);
  }
  return variable;
}

std::shared_ptr<Variable> Calls::declare_record(const ElementType& type,
                                                const std::vector<Member>& members) {
  trace::Declare declaration{
      .stem = type.name.substr(type.name.rfind('_') + 1), .type = type, .form = Form::record};
  for (const auto& member : members) {
    declaration.items.push_back(member.value.described());
    declaration.items.back().member = member.name;
  }
  auto variable = declare(std::move(declaration), type.size, 0);
  for (const auto& member : members) put(variable->data + member.offset, member.value, member.size);
  return variable;
}

Status Calls::new_status(const char* function) {
  return {
      Host<cl_int>(declare({.stem = "status", .type = element_type<cl_int>()}, sizeof(cl_int), 0)),
      function};
}

Host<std::size_t> Calls::size_variable() {
  return Host<std::size_t>(declare({.stem = "size", .type = size_type()}, sizeof(std::size_t), 0));
}

Host<unsigned char> Calls::sized_bytes(const Element<std::size_t>& size, const char* stem) {
  return Host<unsigned char>(declare_sized(stem, element_type<unsigned char>(), size));
}

Text Calls::string(std::string_view content, const char* stem) {
  return Text(
      declare_array(stem, element_type<char>(), content.size() + 1, std::string(content) + '\0'));
}

Host<std::size_t> Calls::sizes(const std::vector<std::size_t>& values) {
  return Host<std::size_t>(declare_list(size_type(), {values.begin(), values.end()}));
}

}  // namespace clprobe
