#include "recorder/hooks.hpp"

#include <tuple>

#include "recorder/conditions_of_devices.hpp"
#include "recorder/conditions_of_kernels.hpp"
#include "recorder/conditions_of_memory.hpp"
#include "recorder/conditions_of_programs.hpp"
#include "recorder/conditions_of_queries.hpp"
#include "recorder/conditions_of_transfers.hpp"
#include "recorder/folder.hpp"
#include "recorder/host_call.hpp"
#include "recorder/intercepted_extensions.hpp"
#include "recorder/interception.hpp"
#include "recorder/lifetimes.hpp"
#include "recorder/loader_start.hpp"
#include "recorder/native.hpp"
#include "recorder/stores.hpp"
#include "recorder/timed_queues.hpp"

namespace clprobe::recorder {
namespace {

// The first argument that says which driver a call is for.
template <class T, class... Rest>
const void* first_object(T argument, Rest... rest) {
  if constexpr (std::is_same_v<T, const cl_device_id*> || std::is_same_v<T, const cl_event*> ||
                std::is_same_v<T, const cl_command_queue*>) {
    return argument != nullptr ? *argument : nullptr;
  } else if constexpr (std::is_same_v<T, CommandBuffer>) {
    return queue_of(argument);
  } else if constexpr (std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>>) {
    return argument;
  } else {
    return first_object(rest...);
  }
}

cl_kernel kernel_among(cl_kernel kernel, auto... /*rest*/) { return kernel; }
cl_kernel kernel_among(cl_command_queue /*queue*/, cl_kernel kernel, auto... /*rest*/) {
  return kernel;
}

// A loader may count each platform's GPUs and CPUs, to sort the platforms.
template <auto Member>
bool is_loaders_own(Call<Member> /*call*/) {
  return is_among<Member, &cl_icd_dispatch::clGetDeviceIDs> && is_loader_starting();
}

template <auto Member, class = decltype(Member)>
struct Hook;

// Leaves word of the call on the board, in case it never returns.
template <auto Member, class Table, class R, class... P>
struct Hook<Member, R (*Table::*)(P...)> {
  static constexpr bool is_extension = std::is_same_v<Table, Dispatch>;
  static inline recording::CallName name;
  static inline recording::Progress progress;

  static auto call_on(Driver& driver, P... given) {
    auto& thread = this_thread();
    if (thread.place.driver != driver.position)
      thread.place = {driver.position, driver.first_platform};
    // A callback's calls must not hide the one that it runs in.
    if (thread.depth++ == 0) thread.call = name;
    ++thread.calls;
    std::tuple arguments(given...);
    cl_int own_status = CL_SUCCESS;
    auto* status = &own_status;
    auto& last = std::get<sizeof...(P) - 1>(arguments);
    if constexpr (std::is_same_v<decltype(last), cl_int*&>) {
      status = last = last != nullptr ? last : status;
    }
    // Looking up an extension's function has ended the checks of the host that it could mislead.
    std::conditional_t<is_extension, UncheckedCall, HostCall> host(Call<Member>(), driver, name,
                                                                   given...);
    note_stores(Call<Member>(), given...);
    const auto result =
        std::apply([&](P... all) { return intercept(Call<Member>(), driver, all...); }, arguments);
    if constexpr (!std::is_pointer_v<R>) own_status = result;
    host.end(Call<Member>(), result, *status, given...);
    --thread.depth;
    if (*status == CL_SUCCESS) {
      note_progress(progress);
      note_choice(Call<Member>(), given...);
      return result;
    }
    cl_kernel kernel = nullptr;
    if constexpr (requires { kernel_among(given...); }) kernel = kernel_among(given...);
    Examination examination(driver, *status);
    examine(Call<Member>(), examination, given...);
    if constexpr (is_query<Member>) examine_query(Call<Member>(), examination, given...);
    note_failure(name, kernel, examination, host.has_released_handle());
    return result;
  }

  static R CL_API_CALL call(P... given) {
    auto* driver = &driver_of(first_object(given...));
    // With no object, or with another driver's, it is still the function that was looked up.
    if constexpr (is_extension) {
      for (auto& other : drivers()) driver = driver->real.*Member != nullptr ? driver : &other;
    }
    if (is_loaders_own(Call<Member>())) return (driver->real.*Member)(given...);
    return static_cast<R>(call_on(*driver, given...));
  }

  template <std::size_t Index>
  static R CL_API_CALL call_of_driver(P... given) {
    return call_on(drivers()[Index], given...);
  }

  // The arguments of one call need not say which driver the loader has chosen, so there each driver
  // has a function of its own. Null if none is left.
  static void* entry_for(const Driver& driver) {
    if constexpr (is_among<Member, &cl_icd_dispatch::clCreateContextFromType>) {
      constexpr auto entries = []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{&call_of_driver<Index>...};
      }
      (std::make_index_sequence<32>());
      const auto index = static_cast<std::size_t>(&driver - drivers().data());
      return index < entries.size() ? reinterpret_cast<void*>(entries.at(index)) : nullptr;
    } else {
      return reinterpret_cast<void*>(call);
    }
  }

  // Remembers the driver's function, and returns what is to be called instead.
  static void* take_over(Driver& driver, const char* own_name, void* function, bool replaces) {
    name = recording::CallName(own_name);
    progress = progress_of(own_name);
    void* entry = entry_for(driver);
    if (function == nullptr || entry == nullptr || function == entry) return function;
    if (replaces || driver.real.*Member == nullptr)
      driver.real.*Member = reinterpret_cast<R (*)(P...)>(function);
    return entry;
  }
};

struct Hooked {
  int since;  // a driver of an earlier version may have a shorter table. 0 if no table has it
  const char* name;
  std::size_t offset;
  void* (*take_over)(Driver& driver, const char* name, void* function, bool replaces);
};

template <auto Member, int Since>
constexpr Hooked hooked_in_table(const char* name, std::size_t offset) {
  if constexpr (Since == 0) {
    return {0, name, 0, nullptr};
  } else {
    return {Since, name, offset, Hook<Member>::take_over};
  }
}

constexpr std::array hooked{
#define CLPROBE_FUNCTION(name, since)                            \
  hooked_in_table<&cl_icd_dispatch::cl##name, since>("cl" #name, \
                                                     offsetof(cl_icd_dispatch, cl##name)),
#define CLPROBE_SHARING(name, since)                             \
  hooked_in_table<&cl_icd_dispatch::cl##name, since>("cl" #name, \
                                                     offsetof(cl_icd_dispatch, cl##name)),
#define CLPROBE_EXTENSION(name, type) \
  Hooked{0, "cl" #name, 0, Hook<&Dispatch::cl##name>::take_over},
#include "opencl/function_list.inc"
};

void* hook_named(Driver& driver, std::string_view name, void* function, bool replaces) {
  const auto* found = std::find_if(hooked.begin(), hooked.end(),
                                   [&](const Hooked& one) { return one.name == name; });
  return found != hooked.end() && found->take_over != nullptr
             ? found->take_over(driver, found->name, function, replaces)
             : function;
}

}  // namespace

void install_hooks(Driver& driver) {
  const auto version = version_in(
      ask_text(driver.table->clGetPlatformInfo, driver.platforms.front(), CL_PLATFORM_VERSION));
  const auto page_size = native::page_size();
  driver.real.clGetDeviceIDs = driver.table->clGetDeviceIDs;
  for (const auto& [since, name, offset, take_over] : hooked) {
    if (since == 0 || version < since) continue;
    const auto address = reinterpret_cast<std::uintptr_t>(driver.table) + offset;
    auto* page = reinterpret_cast<void*>(address - address % page_size);
    if (!native::make_page_writable(page)) return;
    auto& entry = *reinterpret_cast<void**>(address);
    entry = take_over(driver, name, entry, true);
  }
}

void* hook_for(Driver& driver, std::string_view name, void* function) {
  return hook_named(driver, name, function, true);
}

void* hook_for_program(Driver& driver, std::string_view name, void* function) {
  if (function == nullptr || name.starts_with("clIcd")) return function;
  // What a driver exports under a core function's name may call through its table again.
  void* hook = hook_named(driver, name, function, false);
  if (name.starts_with("clGet")) return hook;
  if (name.starts_with("clCommand") || (hook == function && !leaves_buffers_alone(name)))
    give_up_on_unwritten();
  note_extension_for_host(name);
  if (hook == function && name.starts_with("clCommand") && !name.starts_with("clCommandBarrier"))
    note_unknown_commands();
  return hook;
}

}  // namespace clprobe::recorder
