// Faults that depend on what has happened before. FAULTY_DRIVER_CULPRIT and FAULTY_DRIVER_VICTIM
// each list the names of kernels.
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "staging.hpp"

namespace faulty {
namespace {

bool is_listed(cl_kernel kernel, const char* variable) {
  const char* names = std::getenv(variable);
  return names != nullptr && contains("," + string(names) + ",", "," + name_of(kernel) + ",");
}
bool is_culprit(cl_kernel kernel) { return is_listed(kernel, "FAULTY_DRIVER_CULPRIT"); }
bool is_victim(cl_kernel kernel) { return is_listed(kernel, "FAULTY_DRIVER_VICTIM"); }

// `is_lost` sees each launch first, and may have it silently dropped.
Faults::mapped_type at_launches(const std::function<bool(cl_kernel)>& is_lost) {
  return [is_lost](Table& table) {
    static std::vector<std::function<bool(cl_kernel)>> all;
    all.push_back(is_lost);
    if (all.size() > 1) return;
    wrap<&Table::clEnqueueNDRangeKernel>(
        table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
          bool lost = false;
          for (const auto& one : all) lost |= one(kernel);
          return lost ? CL_SUCCESS : next(queue, kernel, rest...);
        });
  };
}

bool is_unoptimised(cl_kernel kernel) {
  cl_device_id device = nullptr;
  real.clGetProgramInfo(program_of(kernel), CL_PROGRAM_DEVICES, sizeof device, &device, nullptr);
  return contains(
      ask_text(real.clGetProgramBuildInfo, program_of(kernel), device, CL_PROGRAM_BUILD_OPTIONS),
      "-cl-opt-disable");
}

}  // namespace

void add_chance_faults(Faults& faults) {
  faults["loses-culprit"] = at_launches(is_culprit);
  faults["loses-victim-after-culprit"] = at_launches([](cl_kernel kernel) {
    static bool is_spoilt = false;
    is_spoilt |= is_culprit(kernel);
    return is_spoilt && is_victim(kernel);
  });
  for (const auto& [name, mishap] : {std::pair("crashes", &crash), std::pair("hangs", &hang)}) {
    faults[string("victim-") + name + "-once"] = at_launches([mishap = mishap](cl_kernel kernel) {
      if (is_victim(kernel) && count_call() == 1) mishap();
      return false;
    });
  }
  // Unoptimised, it works only on what an optimised launch has left behind.
  faults["victim-works-on-leftovers"] = at_launches([](cl_kernel kernel) {
    static bool has_leftovers = false;
    if (!is_victim(kernel)) return false;
    has_leftovers |= !is_unoptimised(kernel);
    return !is_unoptimised(kernel) || !has_leftovers;
  });
  // From then on the process gets no further memory.
  faults["victim-takes-all-memory"] = [](Table& table) {
    wrap<&Table::clEnqueueNDRangeKernel>(
        table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
          const auto status = next(queue, kernel, rest...);
          real.clFinish(queue);
          const rlimit none{0, 0};
          if (is_victim(kernel)) setrlimit(RLIMIT_AS, &none);
          return status;
        });
  };
  faults["slow-discovery"] = [](Table& table) {
    wrap<&Table::clGetDeviceIDs>(table, [](auto next, auto... arguments) {
      count_call();
      // In short naps, as one that is due when the process goes on again would end at once.
      for (int naps = 0; naps < 30; ++naps) usleep(10'000);
      return next(arguments...);
    });
  };
}

}  // namespace faulty
