// Sound devices of other makes, whose ways could be taken for faults.
#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <sstream>
#include <vector>

#include "staging.hpp"

namespace faulty {
namespace {

// `words` makes the answer from the wrapped driver's.
// wrap() keeps one wrapper of each type, so each use needs `words` of a type of its own.
template <class Words>
void change_text(Table& table, cl_uint property, Words words) {
  wrap<&Table::clGetDeviceInfo>(
      table, [=](auto next, cl_device_id device, cl_uint name, auto... rest) {
        return name == property ? answer(words(ask_text(next, device, name)) + '\0', rest...)
                                : next(device, name, rest...);
      });
}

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
  change_text(table, CL_DEVICE_EXTENSIONS,
              [](const string& all) { return all + " cl_arm_printf"; });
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

string without_64_bit_extensions(const string& all) {
  std::istringstream names(all);
  string kept;
  for (string name; names >> name;) {
    if (!contains(name, "64")) kept += name + ' ';
  }
  return kept;
}

string refusing_64_bit_integers(const string& source) {
  string poisoned;
  for (const string width : {"", "2", "3", "4", "8", "16"})
    poisoned.append(" long").append(width).append(" ulong").append(width);
  return "#define __EMBEDDED_PROFILE__ 1\n#undef __opencl_c_int64\n#undef cl_khr_fp64\n"
         "#pragma GCC poison" +
         poisoned + "\n#line 1\n" + source;
}

// With no 64-bit types, and of OpenCL 1.2, which lists no features.
void be_embedded(Table& table) {
  change_text(table, CL_DEVICE_PROFILE, [](const string&) { return string("EMBEDDED_PROFILE"); });
  change_text(table, CL_DEVICE_VERSION, [](const string&) { return string("OpenCL 1.2 staged"); });
  change_text(table, CL_DEVICE_EXTENSIONS, without_64_bit_extensions);
  rewrite_sources(table, refusing_64_bit_integers);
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
  faults["embedded"] = be_embedded;
  faults["one-process"] = [](Table& table) { serve_one_process(table, LOCK_EX | LOCK_NB); };
  faults["one-process-waits"] = [](Table& table) { serve_one_process(table, LOCK_EX); };
  faults["arm-printf"] = print_only_through_callback;
}

}  // namespace faulty
