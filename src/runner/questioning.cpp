#include "runner/questioning.hpp"

#include <array>
#include <stdexcept>

#include "opencl/enumeration.hpp"
#include "opencl/loader.hpp"
#include "opencl/properties.hpp"
#include "os/inspection.hpp"
#include "os/library.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

bool is_a_name(std::string_view property) {
  return text::has(
      {"CL_PLATFORM_NAME", "CL_PLATFORM_VERSION", "CL_DEVICE_NAME", "CL_DEVICE_VERSION",
       "CL_DRIVER_VERSION", "CL_DEVICE_TYPE", "CL_DEVICE_VENDOR_ID"},
      property);
}

std::string system_cxx_runtime() {
  try {
    return os::library_holding(os::Library("libstdc++.so.6").symbol("__cxa_throw"));
  } catch (const std::runtime_error&) {
    return "";
  }
}

template <class Pointer>
Pointer extension_function(void* entry, const char* name) {
  if (entry == nullptr) return nullptr;
  return reinterpret_cast<Pointer>(reinterpret_cast<void*(CL_API_CALL*)(const char*)>(entry)(name));
}

struct Questioner {
  Calls& calls;
  RigObserver& observer;
  const Discover& request;

  template <class Function, class Object, class Answers>
  void ask_all(const std::vector<Property>& properties, Function function, const Object& object,
               const std::string& place, Answers& answers) const {
    for (const auto& property : properties) {
      const auto label = place + property.query.name;
      if ((request.names_only && !is_a_name(property.query.name)) ||
          text::has(request.avoided_queries, label) || !property.applies_to(Claims(answers.info))) {
        continue;
      }
      observer.moved_to({.case_label = label});
      try {
        const auto answer = calls.query_text(function, object, property.query);
        answers.info[property.query.name] = property.decode(answer.bytes());
      } catch (const CallFailed& failed) {
        answers.refused[property.query.name] = status_name(failed.status);
      } catch (const std::length_error& error) {
        answers.refused[property.query.name] = error.what();
      }
    }
    observer.moved_to({});
  }
};

}  // namespace

Found question_drivers(Calls& calls, RigObserver& observer, const Discover& request,
                       const std::function<void()>& step_done) {
  const Questioner questioner{calls, observer, request};
  Found found;
  Host<cl_platform_id> platforms;
  try {
    platforms = all_platforms(calls);
  } catch (const CallFailed& failed) {
    found.platforms_error = failed.what();
  }
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    step_done();
    auto& platform = found.platforms.emplace_back();
    questioner.ask_all(platform_properties(), cl::GetPlatformInfo, platforms.element(p),
                       text::format("{}//", p), platform);
    Host<cl_device_id> devices;
    try {
      devices = all_devices(calls, platforms.element(p));
    } catch (const CallFailed& failed) {
      platform.devices_error = failed.what();
    }
    for (std::size_t d = 0; d < devices.size(); ++d) {
      step_done();
      questioner.ask_all(device_properties(), cl::GetDeviceInfo, devices.element(d),
                         text::format("{}/{}/", p, d), platform.devices.emplace_back());
    }
  }
  found.libraries = os::loaded_libraries();
  return found;
}

LoaderIdentity question_loader(Loader& loader) {
  LoaderIdentity identity{.cxx_runtime = system_cxx_runtime()};
  // From the extension cl_loader_info.
  const auto ask =
      extension_function<cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*)>(
          loader.function("clGetExtensionFunctionAddress"), "clGetICDLoaderInfoOCLICD");
  if (ask == nullptr) return identity;
  cl_uint query = 1;
  for (auto* answer :
       {&identity.opencl_version, &identity.version, &identity.name, &identity.vendor}) {
    std::array<char, 256> words{};
    if (ask(query++, words.size() - 1, words.data(), nullptr) == CL_SUCCESS) *answer = words.data();
  }
  return identity;
}

PlatformCount count_platforms(void* driver_entry) {
  const auto ask = extension_function<cl_int(CL_API_CALL*)(cl_uint, cl_platform_id*, cl_uint*)>(
      driver_entry, "clIcdGetPlatformIDsKHR");
  cl_uint count = 0;
  return {ask != nullptr && ask(0, nullptr, &count) == CL_SUCCESS ? count : 0};
}

}  // namespace clprobe
