// Sound devices of other makes, whose ways could be taken for faults.
#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <vector>

#include "staging.hpp"

namespace faulty {
namespace {

// A process holds the file that FAULTY_DRIVER_LOCK names, from its first context to its end.
void serve_one_process(Table& table, int how) {
  wrap<&Table::clCreateContext>(table,
                                [how](auto next, auto properties, cl_uint count, auto devices,
                                      auto listener, void* data, cl_int* error) -> cl_context {
                                  static const int lock = open(std::getenv("FAULTY_DRIVER_LOCK"),
                                                               O_CREAT | O_RDWR | O_CLOEXEC, 0600);
                                  if (flock(lock, how) == 0)
                                    return next(properties, count, devices, listener, data, error);
                                  if (error != nullptr) *error = CL_DEVICE_NOT_AVAILABLE;
                                  return nullptr;
                                });
}

void print_only_through_callback(Table& table) {
  static void (*callback)(const char*, size_t, size_t, void*) = nullptr;
  wrap<&Table::clGetDeviceInfo>(
      table, [](auto next, cl_device_id device, cl_uint name, auto... rest) {
        if (name != CL_DEVICE_EXTENSIONS) return next(device, name, rest...);
        return answer(ask_text(next, device, name) + " cl_arm_printf" + '\0', rest...);
      });
  wrap<&Table::clCreateContext>(table,
                                [](auto next, const cl_context_properties* given, auto... rest) {
                                  std::vector<cl_context_properties> kept;
                                  for (; given != nullptr && *given != 0; given += 2) {
                                    if (*given == 0x40B0) {
                                      callback = reinterpret_cast<decltype(callback)>(given[1]);
                                    } else {
                                      kept.insert(kept.end(), given, given + 2);
                                    }
                                  }
                                  kept.push_back(0);
                                  return next(kept.data(), rest...);
                                });
  filter_printing(table, [](const string& text, size_t /*items*/) {
    if (callback != nullptr) callback(text.data(), text.size(), 1, nullptr);
    return string();
  });
}

}  // namespace

void add_other_devices(Faults& faults) {
  faults["gpu"] = [](Table& table) {
    wrap<&Table::clGetDeviceInfo>(
        table, [](auto next, cl_device_id device, cl_uint name, auto... rest) {
          return name == CL_DEVICE_TYPE ? answer_number<cl_device_type>(CL_DEVICE_TYPE_GPU, rest...)
                                        : next(device, name, rest...);
        });
  };
  faults["small-memory"] = [](Table& table) {
    wrap<&Table::clGetDeviceInfo>(
        table, [](auto next, cl_device_id device, cl_uint name, auto... rest) {
          return name == CL_DEVICE_GLOBAL_MEM_SIZE ? answer_number<cl_ulong>(512U << 20U, rest...)
                                                   : next(device, name, rest...);
        });
  };
  faults["one-process"] = [](Table& table) { serve_one_process(table, LOCK_EX | LOCK_NB); };
  faults["one-process-waits"] = [](Table& table) { serve_one_process(table, LOCK_EX); };
  faults["arm-printf"] = print_only_through_callback;
}

}  // namespace faulty
