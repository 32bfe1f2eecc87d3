// What a driver can do to the process around it, to threads, and to the order of memory.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <clocale>
#include <filesystem>
#include <sstream>
#include <thread>
#include <vector>

#include "staging.hpp"

namespace faulty {
namespace {

Faults::mapped_type after_builds(void (*deed)()) {
  return [deed](Table& table) {
    wrap<&Table::clBuildProgram>(table, [deed](auto next, auto... arguments) {
      const auto status = next(arguments...);
      deed();
      return status;
    });
  };
}

void spin() {
  static std::atomic<bool> is_spinning;
  if (is_spinning.exchange(true)) return;
  std::thread([] {
    while (is_spinning) {
    }
  }).detach();
}

void leak_at_creation(Table& table) {
  wrap<&Table::clCreateBuffer, &Table::clCreateKernel, &Table::clCreateCommandQueue>(
      table, [](auto next, auto... arguments) {
        static std::vector<string> kept;
        kept.emplace_back(16384, 'x');
        return next(arguments...);
      });
}

// As if threads had raced on the count.
void lose_retains_of_other_threads(Table& table) {
  wrap<&Table::clRetainMemObject>(table, [](auto next, cl_mem buffer) {
    static std::atomic<int> calls;
    return gettid() != getpid() && ++calls % 1000 == 0 ? CL_SUCCESS : next(buffer);
  });
}

void lose_launches_of_other_threads(Table& table) {
  wrap<&Table::clEnqueueNDRangeKernel>(table, [](auto next, auto... arguments) {
    static std::atomic<int> calls;
    return gettid() != getpid() && ++calls % 100 == 0 ? CL_SUCCESS : next(arguments...);
  });
}

// A release store then publishes a flag, but the store before it has not arrived.
void drop_stores_before_releases(Table& table) {
  wrap<&Table::clCreateProgramWithSource>(table, [](auto next, cl_context context,
                                                    cl_uint /*count*/, const char** strings,
                                                    const size_t* /*lengths*/, cl_int* error) {
    std::istringstream lines(strings[0]);
    string source;
    string previous;
    for (string line; std::getline(lines, line); previous = line + "\n") {
      const bool is_release = contains(line, "store_explicit") && contains(line, "order_release");
      if (!is_release || contains(previous, "load")) source += previous;
    }
    source += previous;
    const char* text = source.c_str();
    return next(context, 1, &text, nullptr, error);
  });
}

}  // namespace

void add_host_faults(Faults& faults) {
  faults["changes-rounding"] = after_builds([] { std::fesetround(FE_DOWNWARD); });
  faults["changes-locale"] = after_builds([] { std::setlocale(LC_ALL, "C.UTF-8"); });
  faults["changes-folder"] = after_builds(
      [] { std::filesystem::current_path(std::filesystem::current_path() == "/" ? "/dev" : "/"); });
  faults["leaves-files-open"] = after_builds([] { open("/dev/zero", O_RDONLY); });
  faults["spins"] = after_builds(spin);
  faults["leaks"] = leak_at_creation;
  faults["loses-retains-of-threads"] = lose_retains_of_other_threads;
  faults["loses-launches-of-threads"] = lose_launches_of_other_threads;
  faults["hides-devices-from-threads"] = [](Table& table) {
    wrap<&Table::clGetDeviceIDs>(table, [](auto next, auto... arguments) {
      return gettid() != getpid() ? CL_DEVICE_NOT_FOUND : next(arguments...);
    });
  };
  faults["publishes-flags-early"] = drop_stores_before_releases;
}

}  // namespace faulty
