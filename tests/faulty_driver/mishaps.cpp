// Ways in which a driver can endanger the process that has loaded it, or the report.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "staging.hpp"

namespace faulty {
namespace {

using Mishap = void (*)();

const char* const hostile_text = "evil \xFF\xC0 \x1b[2J\x1b]0;title\x07 \xC2\x9B 31m \"*/ <b>\n";

void add_at_each_step(Faults& faults, const string& name, Mishap mishap) {
  const auto strike = [mishap](auto next, auto... arguments) {
    mishap();
    return next(arguments...);
  };
  faults[name + "-at-load"] = [mishap](Table& /*table*/) { mishap(); };
  faults[name + "-at-discovery"] = [strike](Table& table) {
    wrap<&Table::clGetDeviceIDs>(table, strike);
  };
  faults[name + "-at-one-query"] = [mishap](Table& table) {
    wrap<&Table::clGetDeviceInfo>(
        table, [mishap](auto next, cl_device_id device, cl_uint query, auto... rest) {
          if (query == CL_DEVICE_MAX_CLOCK_FREQUENCY) mishap();
          return next(device, query, rest...);
        });
  };
  faults[name + "-at-build"] = [strike](Table& table) {
    wrap<&Table::clBuildProgram>(table, strike);
  };
  faults[name + "-at-launch"] = [strike](Table& table) {
    wrap<&Table::clEnqueueNDRangeKernel>(table, strike);
  };
  faults[name + "-at-release"] = [strike](Table& table) {
    wrap<&Table::clReleaseContext>(table, strike);
  };
  faults[name + "-at-exit"] = [mishap](Table& /*table*/) { std::atexit(mishap); };
}

void use_hostile_text(Table& table) {
  wrap<&Table::clGetDeviceInfo>(
      table, [](auto next, cl_device_id device, cl_uint name, auto... rest) {
        return name == CL_DEVICE_NAME ? answer(string(hostile_text) + '\0', rest...)
                                      : next(device, name, rest...);
      });
  add_to_logs(table, [](const string&, const string&) { return string("error: ") + hostile_text; });
}

// `strikes` decides for each launch whether it is silently lost.
void lose_launches(Table& table, bool (*strikes)()) {
  wrap<&Table::clEnqueueNDRangeKernel>(table, [strikes](auto next, auto... arguments) {
    return strikes() ? CL_SUCCESS : next(arguments...);
  });
}

// The first hang leaves the device dead for all later processes too.
void wedge_at_barriers(Table& table) {
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        if (access(std::getenv("FAULTY_DRIVER_HANGERS"), F_OK) == 0) return CL_OUT_OF_RESOURCES;
        if (contains(source_of(program_of(kernel)), "barrier(")) hang();
        return next(queue, kernel, rest...);
      });
}

// As on a GPU, a kernel named "stray" brings the device down, and only later calls tell.
void go_down_at_stray(Table& table, bool refuses_commands) {
  static bool is_down = false;
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        is_down |= name_of(kernel) == "stray" && real.clFinish(queue) == CL_SUCCESS;
        if (!is_down) return next(queue, kernel, rest...);
        return real.clEnqueueMarkerWithWaitList(queue, 0, nullptr,
                                                std::get<cl_event*>(std::tuple(rest...)));
      });
  wrap<&Table::clEnqueueReadBuffer>(
      table, [refuses_commands](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                auto... rest) {
        if (!is_down) return next(queue, buffer, blocks, rest...);
        if (blocks || refuses_commands) return CL_OUT_OF_RESOURCES;
        return real.clEnqueueMarkerWithWaitList(queue, 0, nullptr,
                                                std::get<cl_event*>(std::tuple(rest...)));
      });
  wrap<&Table::clFinish>(table, [](auto next, cl_command_queue queue) {
    return is_down ? CL_OUT_OF_RESOURCES : next(queue);
  });
}

// The option cures the fault, and outlives its build.
void lose_barriers_until_unoptimised(Table& table) {
  static bool is_cured = false;
  wrap<&Table::clBuildProgram>(
      table, [](auto next, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, auto... rest) {
        is_cured |= options != nullptr && contains(options, "-cl-opt-disable");
        return next(program, count, devices, options, rest...);
      });
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        const bool is_lost = !is_cured && contains(source_of(program_of(kernel)), "barrier(");
        return is_lost ? CL_SUCCESS : next(queue, kernel, rest...);
      });
}

}  // namespace

void add_mishaps(Faults& faults) {
  add_at_each_step(faults, "crash", crash);
  add_at_each_step(faults, "hang", hang);
  add_at_each_step(faults, "exit", [] { std::exit(0); });
  faults["hostile-text"] = use_hostile_text;
  faults["huge-log"] = [](Table& table) {
    // NOLINTNEXTLINE(bugprone-string-constructor): the length is the point.
    add_to_logs(table, [](const string&, const string&) { return string(100'000'000, 'x'); });
  };
  faults["builds-nothing"] = [](Table& table) {
    wrap<&Table::clBuildProgram>(table,
                                 [](auto... /*arguments*/) { return CL_BUILD_PROGRAM_FAILURE; });
  };
  faults["launches-nothing"] = [](Table& table) {
    wrap<&Table::clEnqueueNDRangeKernel>(table,
                                         [](auto... /*arguments*/) { return CL_OUT_OF_RESOURCES; });
  };
  faults["loses-barriers-until-unoptimised"] = lose_barriers_until_unoptimised;
  faults["stray-fails-waits"] = [](Table& table) { go_down_at_stray(table, false); };
  faults["stray-fails-calls"] = [](Table& table) { go_down_at_stray(table, true); };
  faults["slow-launches"] = [](Table& table) {
    wrap<&Table::clEnqueueNDRangeKernel>(table, [](auto next, auto... arguments) {
      usleep(800'000);
      return next(arguments...);
    });
  };
  faults["wedges"] = wedge_at_barriers;
  faults["loses-second-launch-once"] = [](Table& table) {
    lose_launches(table, [] { return count_call() == 2; });
  };
  faults["loses-second-launch-of-a-process"] = [](Table& table) {
    lose_launches(table, [] {
      static int launches = 0;
      return ++launches == 2;
    });
  };
}

}  // namespace faulty
