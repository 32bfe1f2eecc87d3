#include "opencl/direct_dispatch.hpp"

#include "opencl/headers.hpp"
// After the version is set.
#include <CL/cl_icd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <stdexcept>

#include "opencl/owner.hpp"
#include "os/library.hpp"

namespace clprobe::direct_dispatch {
namespace {

// How every object of a driver begins.
struct ObjectHead {
  const cl_icd_dispatch* table;
  const cl_icd_dispatch* loaders_table;  // under ICD 2.0 only
};

// Under ICD 2.0 the driver's table holds this in place of clGetPlatformIDs, and no function.
constexpr auto icd2_tag = static_cast<std::uintptr_t>(0x4F50454E434C3331);

struct Entry {
  std::size_t offset;  // in a table
  void* dispatcher;
};
const std::map<std::string_view, Entry>& entries();

// Never destroyed, since a driver's threads may call back while the process exits.
std::vector<std::string>& libraries() {
  static auto& names = *new std::vector<std::string>;
  return names;
}

bool is_icd2(const void* object) {
  const auto* table = static_cast<const ObjectHead*>(object)->table;
  return reinterpret_cast<std::uintptr_t>(table->clGetPlatformIDs) == icd2_tag;
}

using LookUp = void*(CL_API_CALL*)(const char*);

// Fills a table, which the driver then hands on to all objects of the platform.
bool give_table(cl_platform_id platform, LookUp look_up) {
  const auto address_of = reinterpret_cast<void*(CL_API_CALL*)(cl_platform_id, const char*)>(
      look_up("clIcdGetFunctionAddressForPlatformKHR"));
  const auto attach = reinterpret_cast<cl_int(CL_API_CALL*)(cl_platform_id, void*)>(
      look_up("clIcdSetPlatformDispatchDataKHR"));
  if (address_of == nullptr || attach == nullptr) return false;
  auto* table = new cl_icd_dispatch{};
  for (const auto& [name, entry] : entries()) {
    void* address = address_of(platform, name.data());
    std::memcpy(reinterpret_cast<char*>(table) + entry.offset, &address, sizeof address);
  }
  return attach(platform, table) == CL_SUCCESS;
}

std::vector<cl_platform_id> platforms_of(const std::string& library) {
  LookUp look_up = nullptr;
  try {
    look_up =
        reinterpret_cast<LookUp>(os::Library(library).symbol("clGetExtensionFunctionAddress"));
  } catch (const std::runtime_error&) {
    return {};  // the worker has already said why
  }
  if (look_up == nullptr) return {};
  const auto list =
      reinterpret_cast<decltype(&clGetPlatformIDs)>(look_up("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> found(count);
  if (list(count, found.data(), nullptr) != CL_SUCCESS) return {};
  std::erase_if(found, [&](cl_platform_id platform) {
    return platform == nullptr || (is_icd2(platform) && !give_table(platform, look_up));
  });
  return found;
}

const std::vector<cl_platform_id>& platforms() {
  static const auto& all = *[] {
    auto* found = new std::vector<cl_platform_id>;
    for (const auto& library : libraries()) {
      for (auto* platform : platforms_of(library)) found->push_back(platform);
    }
    return found;
  }();
  return all;
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* listed, cl_uint* count) {
  const auto& all = platforms();
  if (count != nullptr) *count = static_cast<cl_uint>(all.size());
  if (listed != nullptr) std::copy_n(all.begin(), std::min<std::size_t>(room, all.size()), listed);
  return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

void* address_in_table(const void* object, std::size_t offset) {
  // The driver is left to refuse a null object.
  const auto* head =
      static_cast<const ObjectHead*>(object != nullptr ? object : platforms().front());
  const auto* table = is_icd2(head) ? head->loaders_table : head->table;
  void* address = nullptr;
  std::memcpy(&address, reinterpret_cast<const char*>(table) + offset, sizeof address);
  return address;
}

template <std::size_t offset, class R, class... P>
R CL_API_CALL dispatch(P... arguments) {
  if constexpr (offset == offsetof(cl_icd_dispatch, clGetPlatformIDs)) {
    return list_platforms(arguments...);
  } else {
    void* address = address_in_table(owner(arguments...), offset);
    return reinterpret_cast<R(CL_API_CALL*)(P...)>(address)(arguments...);
  }
}

template <std::size_t offset, class R, class... P>
Entry entry_for(std::type_identity<R CL_API_CALL(P...)> /*signature*/) {
  return {offset, reinterpret_cast<void*>(&dispatch<offset, R, P...>)};
}

const std::map<std::string_view, Entry>& entries() {
  static const auto& all = *[] {
    auto* by_name = new std::map<std::string_view, Entry>;
#define CLPROBE_FUNCTION(name, since) \
  (*by_name)["cl" #name] =            \
      entry_for<offsetof(cl_icd_dispatch, cl##name)>(std::type_identity<decltype(::cl##name)>());
#include "opencl/function_list.inc"
    return by_name;
  }();
  return all;
}

}  // namespace

void use_drivers(std::vector<std::string> names) { libraries() = std::move(names); }

void* function(std::string_view name) {
  const auto found = entries().find(name);
  return found != entries().end() ? found->second.dispatcher : nullptr;
}

}  // namespace clprobe::direct_dispatch
