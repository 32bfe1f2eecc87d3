#include "worker/questioning.hpp"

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

}  // namespace

Found question_drivers(Calls& calls, Tracer& tracer, const Discover& request,
                       const std::function<void()>& step_done) {
  const auto ask = [&](const auto& table, auto function, const auto& object,
                       const std::string& place) {
    step_done();
    auto answers = ask_properties(calls, table, function, object, [&](const char* name) {
      if ((request.names_only && !is_a_name(name)) ||
          text::has(request.avoided_queries, place + name))
        return false;
      tracer.moved_to({.case_label = place + name});
      return true;
    });
    tracer.moved_to({});
    return answers;
  };
  Found found;
  Host<cl_platform_id> platforms;
  try {
    platforms = all_platforms(calls);
  } catch (const CallFailed& failed) {
    found.platforms_error = failed.what();
  }
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    auto& platform = found.platforms.emplace_back(
        FoundPlatform{ask(platform_properties(), cl::GetPlatformInfo, platforms.element(p),
                          text::format("{}//", p))});
    Host<cl_device_id> devices;
    try {
      devices = all_devices(calls, platforms.element(p));
    } catch (const CallFailed& failed) {
      platform.devices_error = failed.what();
    }
    for (std::size_t d = 0; d < devices.size(); ++d) {
      platform.devices.push_back(ask(device_properties(), cl::GetDeviceInfo, devices.element(d),
                                     text::format("{}/{}/", p, d)));
    }
  }
  found.libraries = os::loaded_libraries();
  return found;
}

LoaderIdentity question_loader(Loader& loader) {
  LoaderIdentity identity{.cxx_runtime = system_cxx_runtime()};
  const auto look_up = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(
      loader.function("clGetExtensionFunctionAddress"));
  if (look_up == nullptr) return identity;
  // From the extension cl_loader_info.
  const auto ask =
      reinterpret_cast<cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*)>(
          look_up("clGetICDLoaderInfoOCLICD"));
  if (ask == nullptr) return identity;
  cl_uint query = 1;
  for (auto* answer :
       {&identity.opencl_version, &identity.version, &identity.name, &identity.vendor}) {
    std::array<char, 256> words{};
    if (ask(query++, words.size() - 1, words.data(), nullptr) == CL_SUCCESS) *answer = words.data();
  }
  return identity;
}

}  // namespace clprobe
