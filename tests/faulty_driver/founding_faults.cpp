// Faults that PyOpenCL's users met on drivers of the past, and legal behaviour that resembles them.
#include <algorithm>
#include <array>
#include <cstdio>
#include <set>
#include <sstream>

#include "staging.hpp"

namespace faulty {
namespace {

using Limit = size_t (*)(cl_kernel);

constexpr size_t unlimited = ~size_t{0};

void refuse_queues(Table& table) {
  wrap<&Table::clCreateCommandQueue, &Table::clCreateCommandQueueWithProperties>(
      table,
      [](auto /*next*/, cl_context, cl_device_id, auto /*properties*/,
         cl_int* error) -> cl_command_queue {
        if (error != nullptr) *error = CL_DEVICE_NOT_AVAILABLE;
        return nullptr;
      });
}

void admit_unavailability(Table& table) {
  wrap<&Table::clGetDeviceInfo>(
      table, [](auto next, cl_device_id device, cl_uint name, auto... rest) {
        return name == CL_DEVICE_AVAILABLE ? answer_number<cl_bool>(CL_FALSE, rest...)
                                           : next(device, name, rest...);
      });
}

void refuse_outer_spaces(Table& table) {
  wrap<&Table::clBuildProgram>(
      table, [](auto next, cl_program program, cl_uint count, const cl_device_id* devices,
                const char* options, auto... rest) {
        const std::string_view given = options != nullptr ? options : "";
        if (given.starts_with(' ') || given.ends_with(' ')) return CL_INVALID_BUILD_OPTIONS;
        return next(program, count, devices, options, rest...);
      });
}

void refuse_groups_above(Table& table, Limit limit) {
  wrap<&Table::clEnqueueNDRangeKernel>(table, [limit](auto next, cl_command_queue queue,
                                                      cl_kernel kernel, cl_uint dimensions,
                                                      const size_t* offset, const size_t* global,
                                                      const size_t* local, auto... rest) {
    size_t items = 1;
    for (cl_uint i = 0; local != nullptr && i < dimensions && i < 3; ++i) items *= local[i];
    if (kernel != nullptr && items > limit(kernel)) return CL_INVALID_WORK_GROUP_SIZE;
    // Left to itself, the wrapped driver would choose a group above the limit.
    static constexpr std::array<size_t, 3> ones{1, 1, 1};
    const bool must_choose = local == nullptr && kernel != nullptr && limit(kernel) != unlimited;
    return next(queue, kernel, dimensions, offset, global, must_choose ? ones.data() : local,
                rest...);
  });
}

void announce_kernel_limit(Table& table, Limit limit) {
  wrap<&Table::clGetKernelWorkGroupInfo>(
      table, [limit](auto next, cl_kernel kernel, cl_device_id device, cl_uint name, auto... rest) {
        const bool is_limit =
            name == CL_KERNEL_WORK_GROUP_SIZE && kernel != nullptr && limit(kernel) != unlimited;
        return is_limit ? answer_number(limit(kernel), rest...)
                        : next(kernel, device, name, rest...);
      });
}

void announce_device_limit(Table& table, size_t limit) {
  wrap<&Table::clGetDeviceInfo>(
      table, [limit](auto next, cl_device_id device, cl_uint name, auto... rest) {
        if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) return answer_number(limit, rest...);
        if (name != CL_DEVICE_MAX_WORK_ITEM_SIZES) return next(device, name, rest...);
        return answer_number(std::array{limit, limit, limit}, rest...);
      });
}

// The text from the kernel's name to the brace that closes it.
string body_of(cl_kernel kernel) {
  const auto source = source_of(program_of(kernel));
  const auto start = source.find(" " + name_of(kernel) + "(");
  return start == string::npos ? source : source.substr(start, source.find("\n}", start) - start);
}

size_t barrier_limit(cl_kernel kernel) {
  return contains(body_of(kernel), "barrier(") ? 64 : unlimited;
}

void limit_barriers(Table& table) {
  refuse_groups_above(table, barrier_limit);
  add_to_logs(table, [](const string& source, const string& /*options*/) {
    return contains(source, "barrier(")
               ? "Warning: a barrier limits the work-group size to 64 on this device\n"
               : "";
  });
}

string warn_of_options(const string& /*source*/, const string& options) {
  string log;
  for (const string option : {"-cl-mad-enable", "-cl-fast-relaxed-math"}) {
    if (contains(options, option)) log += "Warning: " + option + " is not supported\n";
  }
  return log;
}

// `form` has LINE for the line's number, and TEXT for the pragma or NAME for its extension.
void warn_of_pragmas(Table& table, const string& form) {
  add_to_logs(table, [form](const string& source, const string& /*options*/) {
    const string pragma = "#pragma OPENCL EXTENSION ";
    std::istringstream lines(source);
    string log;
    int number = 1;
    for (string line; std::getline(lines, line); ++number) {
      if (!line.starts_with(pragma)) continue;
      const auto name = line.substr(pragma.size(), line.find(" :") - pragma.size());
      auto warning = form;
      for (const auto& [mark, words] :
           {std::pair("LINE", std::to_string(number)), {"TEXT", line}, {"NAME", name}}) {
        if (contains(warning, mark)) warning.replace(warning.find(mark), 4, words);
      }
      log += warning;
    }
    return log;
  });
}

void lack_get_local_size(Table& table) {
  wrap<&Table::clBuildProgram>(table, [](auto next, cl_program program, auto... rest) {
    const bool is_used = program != nullptr && contains(source_of(program), "get_local_size(");
    return is_used ? CL_BUILD_PROGRAM_FAILURE : next(program, rest...);
  });
  add_to_logs(table, [](const string& source, const string& /*options*/) {
    return contains(source, "get_local_size(")
               ? "error: unsupported call to function get_local_size\n"
               : "";
  });
}

string garble_after_255_lines(string text, size_t items) {
  size_t line = 0;
  for (char& c : text) {
    if (c == '\n') ++line;
    if (items == 1 && line >= 255 && c != '\n') c = '#';
  }
  return text;
}

// Turns each printf("text") into 0.
string without_bare_printf(string source) {
  const string call = "printf(\"";
  for (auto at = source.find(call); at != string::npos; at = source.find(call, at + 1)) {
    auto end = at + call.size();
    while (end < source.size() && source[end] != '"') end += source[end] == '\\' ? 2 : 1;
    if (source.compare(std::min(end, source.size()), 2, "\")") == 0)
      source.replace(at, end + 2 - at, "0");
  }
  return source;
}

void drop_bare_printf(Table& table) {
  wrap<&Table::clCreateProgramWithSource>(
      table, [](auto next, cl_context context, cl_uint count, const char** strings,
                const size_t* lengths, cl_int* error) {
        if (count != 1 || strings == nullptr || strings[0] == nullptr || lengths != nullptr)
          return next(context, count, strings, lengths, error);
        const auto source = without_bare_printf(strings[0]);
        const char* text = source.c_str();
        return next(context, 1, &text, nullptr, error);
      });
}

// Each binary gets a last byte that says whether its program prints.
void crash_on_reloaded_printf(Table& table) {
  static std::set<cl_program> doomed;
  wrap<&Table::clGetProgramInfo>(table, [](auto next, cl_program program, cl_uint name, size_t room,
                                           void* value, size_t* size) {
    const auto status = next(program, name, room, value, size);
    if (status != CL_SUCCESS || value == nullptr) return status;
    if (name == CL_PROGRAM_BINARY_SIZES) ++*static_cast<size_t*>(value);
    if (name == CL_PROGRAM_BINARIES) {
      size_t length = 0;
      next(program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, nullptr);
      (*static_cast<unsigned char**>(value))[length] =
          contains(source_of(program), "printf") ? 1 : 0;
    }
    return status;
  });
  wrap<&Table::clCreateProgramWithBinary>(
      table, [](auto next, cl_context context, cl_uint count, const cl_device_id* devices,
                const size_t* lengths, const unsigned char** binaries, auto... rest) {
        const size_t length = lengths[0] - 1;
        auto* program = next(context, count, devices, &length, binaries, rest...);
        doomed.erase(program);
        if (binaries[0][length] == 1) doomed.insert(program);
        return program;
      });
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
        if (doomed.contains(program_of(kernel)) && source_of(program_of(kernel)).empty()) crash();
        return next(queue, kernel, rest...);
      });
}

}  // namespace

void add_founding_faults(Faults& faults) {
  static constexpr Limit one = [](cl_kernel) { return size_t{1}; };
  static constexpr Limit eight = [](cl_kernel) { return size_t{8}; };
  faults["unavailable"] = refuse_queues;
  faults["admits-unavailability"] = admit_unavailability;
  faults["outer-spaces"] = refuse_outer_spaces;
  faults["groups-of-one"] = [](Table& table) { refuse_groups_above(table, one); };
  faults["admits-groups-of-one"] = [](Table& table) { announce_kernel_limit(table, one); };
  faults["barrier-limit"] = limit_barriers;
  faults["admits-barrier-limit"] = [](Table& table) {
    announce_kernel_limit(table, barrier_limit);
  };
  faults["option-warnings"] = [](Table& table) { add_to_logs(table, warn_of_options); };
  for (const auto& [name, form] : std::map<string, string>{
           {"", ":1:26: warning: unknown '#pragma OPENCL EXTENSION NAME' - ignored\n"},
           {"-quoted",
            ":LINE:26: warning: unknown action for '#pragma OPENCL' - ignored\nTEXT\n ^\n"},
           {"-placed", "warning: a.cl:LINE:26: unknown action for '#pragma OPENCL' - ignored\n"}}) {
    faults["pragma-warnings" + name] = [form = form](Table& table) {
      warn_of_pragmas(table, form);
    };
  }
  faults["no-get-local-size"] = lack_get_local_size;
  faults["printf-garbled"] = [](Table& table) { filter_printing(table, garble_after_255_lines); };
  faults["printf-needs-arguments"] = drop_bare_printf;
  faults["printf-binary-crash"] = crash_on_reloaded_printf;

  faults["understates-limit"] = [](Table& table) { announce_kernel_limit(table, eight); };
  faults["large-groups-must-be-required"] = [](Table& table) {
    refuse_groups_above(table, [](cl_kernel kernel) {
      return contains(source_of(program_of(kernel)), "((reqd_work_group_size(") ? unlimited : 8;
    });
  };
  faults["crashes-above-limit"] = [](Table& table) {
    wrap<&Table::clEnqueueNDRangeKernel>(
        table, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                  const size_t* offset, const size_t* global, const size_t* local, auto... rest) {
          if (local != nullptr && local[0] > 8) crash();
          return next(queue, kernel, dimensions, offset, global, local, rest...);
        });
  };
  faults["small-groups"] = [](Table& table) {
    announce_device_limit(table, 8);
    announce_kernel_limit(table, eight);
    refuse_groups_above(table, eight);
  };
  faults["chatty-log"] = [](Table& table) {
    add_to_logs(table, [](const string& /*source*/, const string& options) {
      return "Compilation started\nOptions: " + options +
             "\nwarning: this compiler is a preview\n0 errors\n";
    });
  };
  faults["prints"] = [](Table& table) {
    wrap<&Table::clGetDeviceIDs, &Table::clBuildProgram, &Table::clEnqueueNDRangeKernel>(
        table, [](auto next, auto... arguments) {
          std::puts("[driver] working");
          std::fputs("[driver] still working\n", stderr);
          std::fflush(stdout);
          return next(arguments...);
        });
  };
}

}  // namespace faulty
