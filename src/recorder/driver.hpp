#pragma once

#include "opencl/headers.hpp"
// After the version has been chosen.
#include <CL/cl_icd.h>

#include <mutex>
#include <string>
#include <vector>

#include "recorder/recording.hpp"

// The recorder is a library in a watched program. It has hooks in a dispatch table for each driver,
// and wraps no object.
namespace clprobe::recorder {

using CommandBuffer = struct CommandBufferObject*;
// The parameters of these commands differ between versions of the extension. All are integers or
// pointers, so this passes any of them on.
using Word = void*;
using TransferCommand = cl_int(CommandBuffer, cl_command_queue, Word, Word, Word, Word, Word, Word,
                               Word, Word, Word, Word, Word, Word, Word, Word);

// An extension's function is null until it has been looked up.
struct Dispatch : cl_icd_dispatch {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name.
#define CLPROBE_EXTENSION(name, type) std::add_pointer_t<type> cl##name;
#include "opencl/function_list.inc"
};

using LookUp = void* (*)(const char* name);

struct Driver {
  std::uint32_t position = 0;        // in the list of drivers
  std::uint32_t first_platform = 0;  // if that position stands for a loader, with others' platforms
  LookUp look_up = nullptr;
  std::vector<cl_platform_id> platforms;
  const void* mark = nullptr;        // that all its objects start with
  cl_icd_dispatch* table = nullptr;  // through which the program's calls pass
  Dispatch real{};                   // what the table held before
};

// Loaded at the first call.
std::vector<Driver>& drivers();

// The one that an object belongs to. For no object it is the first, which will refuse the call.
Driver& driver_of(const void* object);

template <class State>
struct Locked {
  std::mutex mutex;
  State state;

  static Locked& only() {
    static auto& locked = *new Locked();
    return locked;
  }
};

// Acts on the process's one State. The action must not call the driver, which may call the program
// back.
template <class State, class Action>
auto with_lock(const Action& action) {
  auto& locked = Locked<State>::only();
  const std::lock_guard lock(locked.mutex);
  return action(locked.state);
}

template <class T, class Query, class... A>
T ask(Query query, A... arguments) {
  T answer{};
  if (query != nullptr) query(arguments..., sizeof answer, &answer, nullptr);
  return answer;
}

template <class Query, class... A>
std::string ask_text(Query query, A... arguments) {
  std::size_t size = 0;
  if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  query(arguments..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

}  // namespace clprobe::recorder
