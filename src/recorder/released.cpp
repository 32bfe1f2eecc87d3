#include "recorder/released.hpp"

#include <cstring>
#include <tuple>

#include "recorder/folder.hpp"
#include "recorder/held_back.hpp"
#include "recorder/host_mistakes.hpp"
#include "recorder/kernels.hpp"

namespace clprobe::recorder {
namespace {

using recording::HostMistake;

std::atomic<unsigned> doubted_kinds;

unsigned bit_of(ObjectKind kind) { return 1U << static_cast<unsigned>(kind); }

// Whether the parameter is known to take a number, which may equal an address by chance.
bool takes_number(Driver& driver, cl_kernel kernel, cl_uint index) {
  return ask<cl_uint>(driver.real.clGetKernelArgInfo, kernel, index,
                      CL_KERNEL_ARG_ADDRESS_QUALIFIER) == CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

}  // namespace

void HandleCheck::note(HostMistake mistake, Object object) {
  // A driver may call itself with objects of its own.
  if (this_thread().depth > 1 || doubt_ != nullptr) return;
  mistake.is_certain = !are_handles_doubted(object.kind);
  has_found_mistake_ |= mistake.is_certain;
  mistake.object = object.kind;
  mistake.call = call_;
  auto* count = note_mistake(mistake);
  if (!mistake.is_certain) std::tie(doubted_, doubt_) = std::tie(object, count);
  // The driver is to find what it would find without the recorder.
  let_go_of_held(object.kind);
}

void HandleCheck::use(Object object) {
  if (note_use(object) == Standing::gone)
    note({.kind = HostMistake::Kind::released_handle}, object);
}

void HandleCheck::release(Object object) {
  const auto standing = standing_of(object);
  if (standing == Standing::gone || standing == Standing::kept)
    note({.kind = HostMistake::Kind::released_twice}, object);
}

void HandleCheck::set_argument(Driver& driver, cl_kernel kernel, cl_uint index, std::size_t size,
                               const void* value) {
  const void* handle = nullptr;
  if (value != nullptr && size == sizeof handle) std::memcpy(&handle, value, size);
  const auto gone = bind_argument(kernel, index, handle);
  if (!gone || (gone->kind == ObjectKind::memory && takes_number(driver, kernel, index))) return;
  note({.kind = HostMistake::Kind::released_handle, .kernel = name_of(kernel)}, *gone);
}

void HandleCheck::launch(cl_command_queue queue, cl_kernel kernel) {
  const auto gone = use_in_launch(queue, kernel);
  if (!gone) return;
  if (gone->object.kind == ObjectKind::queue || gone->object.kind == ObjectKind::kernel)
    return note({.kind = HostMistake::Kind::released_handle}, gone->object);
  note({.kind = HostMistake::Kind::released_argument,
        .kernel = name_of(kernel),
        .position = gone->index},
       gone->object);
}

void HandleCheck::end(cl_int status) {
  if (doubt_ == nullptr || status != CL_SUCCESS) return;
  --*doubt_;
  if (standing_of(doubted_) != Standing::held) forget(doubted_);
}

void doubt_handles_of(ObjectKind kind) { doubted_kinds |= bit_of(kind); }

bool are_handles_doubted(ObjectKind kind) { return (doubted_kinds & bit_of(kind)) != 0; }

}  // namespace clprobe::recorder
