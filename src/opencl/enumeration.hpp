#pragma once

#include <functional>

#include "opencl/calls.hpp"
#include "opencl/properties.hpp"

namespace clprobe {

// Each is empty if there are none, and throws CallFailed on any other error.
Host<cl_platform_id> all_platforms(Calls& calls);
Host<cl_device_id> all_devices(Calls& calls, const Element<cl_platform_id>& platform);

struct Answers {
  Fields info;
  Fields refused;  // for each property that applies but was not answered, the error code
};

// Asks a platform or a device for each property that applies, if `is_wanted` agrees just before.
template <class Function, class Object>
Answers ask_properties(Calls& calls, const std::vector<Property>& properties, Function function,
                       const Object& object, const std::function<bool(const char*)>& is_wanted) {
  Answers answers;
  for (const auto& property : properties) {
    const auto* name = property.query.name;
    if (!property.applies_to(Claims(answers.info)) || !is_wanted(name)) continue;
    try {
      answers.info[name] =
          property.decode(calls.query_text(function, object, property.query).bytes());
    } catch (const CallFailed& failed) {
      answers.refused[name] = status_name(failed.status);
    } catch (const std::length_error& error) {
      answers.refused[name] = error.what();
    }
  }
  return answers;
}

}  // namespace clprobe
