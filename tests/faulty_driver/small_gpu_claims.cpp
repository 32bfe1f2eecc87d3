// What the staged GPU says about itself.
#include <algorithm>

#include "small_gpu.hpp"

namespace faulty {
namespace {

const Table* staged = nullptr;

bool is_offered(const string& name) {
  const string feature = "__opencl_c_";
  return name.starts_with(feature)
             ? contains(' ' + small_gpu->features + ' ', ' ' + name.substr(feature.size()) + ' ')
             : contains(' ' + small_gpu->extensions + ' ', ' ' + name + ' ');
}

cl_version numeric_version() {
  return CL_MAKE_VERSION(small_gpu->version / 100, small_gpu->version / 10 % 10, 0);
}

string version_after(const string& start, cl_uint version) {
  return start + std::to_string(version / 100) + '.' + std::to_string(version / 10 % 10) +
         " staged" + '\0';
}

template <class T>
string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Properties are numbers of 4 or 8 bytes, and the host is little-endian.
cl_ulong number_in(const string& bytes) {
  cl_ulong number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

std::vector<cl_name_version> entries_in(const string& bytes) {
  std::vector<cl_name_version> entries(bytes.size() / sizeof(cl_name_version));
  bytes.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(cl_name_version));
  return entries;
}

string entries_kept(const string& bytes, bool (*is_kept)(const cl_name_version&)) {
  string kept;
  for (const auto& entry : entries_in(bytes)) kept += is_kept(entry) ? bytes_of(entry) : "";
  return kept;
}

bool is_of_a_later_version(cl_uint name) {
  const auto is_among = [name](cl_uint first, cl_uint last) {
    return name >= first && name <= last;
  };
  const bool came_after_2_0 =
      is_among(CL_PLATFORM_HOST_TIMER_RESOLUTION, CL_PLATFORM_EXTENSIONS_WITH_VERSION) ||
      is_among(CL_DEVICE_IL_VERSION, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED);
  const bool came_with_2_0 =
      is_among(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT);
  return (came_after_2_0 && small_gpu->version < 300) ||
         (came_with_2_0 && small_gpu->version < 200);
}

// `wrapped` is the answer of the wrapped driver.
string staged_answer(cl_uint name, const string& wrapped) {
  const auto& gpu = *small_gpu;
  const auto number = [&](cl_ulong value) { return bytes_of(value).substr(0, wrapped.size()); };
  if (gpu.most.contains(name)) return number(std::min(gpu.most.at(name), number_in(wrapped)));
  if (gpu.flags.contains(name)) return number(gpu.flags.at(name) & number_in(wrapped));
  switch (name) {
    case CL_DEVICE_TYPE:
      return number(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return gpu.rounds_to_zero ? number(CL_FP_ROUND_TO_ZERO) : wrapped;
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return number(CL_EXEC_KERNEL);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return number(0);
    case CL_DEVICE_PARTITION_PROPERTIES:
      return bytes_of(cl_device_partition_property{0});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return number(gpu.group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
      string sides;
      for (size_t at = 0; at < wrapped.size(); at += sizeof(size_t))
        sides += bytes_of(std::min<size_t>(gpu.group_side, number_in(wrapped.substr(at))));
      return sides;
    }
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return number(gpu.group_multiple);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return number(std::max<cl_ulong>(gpu.alignment_in_bits, number_in(wrapped)));
    case CL_DEVICE_DOUBLE_FP_CONFIG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return is_offered("cl_khr_fp64") ? wrapped : number(0);
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
      return is_offered("cl_khr_fp16") ? wrapped : number(0);
    case CL_PLATFORM_PROFILE:
    case CL_DEVICE_PROFILE:
      return gpu.is_embedded ? string("EMBEDDED_PROFILE") + '\0' : wrapped;
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
      return version_after("OpenCL ", gpu.version);
    case CL_DEVICE_OPENCL_C_VERSION:
      return version_after("OpenCL C ", gpu.version == 200 ? 200 : 120);
    case CL_PLATFORM_NUMERIC_VERSION:
    case CL_DEVICE_NUMERIC_VERSION:
      return number(numeric_version());
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return entries_kept(wrapped, [](const cl_name_version& entry) {
        return CL_VERSION_MAJOR(entry.version) == 1 || entry.version == numeric_version();
      });
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES:
      return entries_kept(wrapped,
                          [](const cl_name_version& entry) { return is_offered(entry.name); });
    case CL_PLATFORM_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS: {
      string kept;
      for (const auto& each : words_of(wrapped.substr(0, wrapped.find('\0'))))
        kept += is_offered(each) ? each + ' ' : "";
      return kept + '\0';
    }
    default:
      return wrapped;
  }
}

}  // namespace

cl_device_id the_device() {
  static auto* const device = [] {
    cl_device_id first = nullptr;
    real.clGetDeviceIDs(wrapped_platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
    return first;
  }();
  return device;
}

cl_ulong claimed(cl_device_info property) {
  return number_in(ask_bytes(staged->clGetDeviceInfo, the_device(), property));
}

const std::set<string>& withheld() {
  static const auto* const names = [] {
    const auto listed =
        words_of(ask_text(real.clGetDeviceInfo, the_device(), CL_DEVICE_EXTENSIONS));
    auto* all = new std::set<string>(listed.begin(), listed.end());
    const auto features =
        ask_bytes(real.clGetDeviceInfo, the_device(), CL_DEVICE_OPENCL_C_FEATURES);
    // OpenCL C 2.0 has the features without asking.
    for (const auto& entry : entries_in(small_gpu->version == 200 ? "" : features))
      all->insert(entry.name);
    std::erase_if(*all, is_offered);
    return all;
  }();
  return *names;
}

void claim_as_small_gpu(Table& table) {
  staged = &table;
  wrap<&Table::clGetPlatformInfo, &Table::clGetDeviceInfo>(
      table, [](auto next, auto object, cl_uint name, auto... rest) {
        size_t size = 0;
        const auto status = next(object, name, 0, nullptr, &size);
        if (status != CL_SUCCESS) return status;
        if (is_of_a_later_version(name)) return CL_INVALID_VALUE;
        const auto wrapped = ask_bytes(next, object, name);
        const auto changed = staged_answer(name, wrapped);
        return changed == wrapped ? next(object, name, rest...) : answer(changed, rest...);
      });
  // The wrapped device goes by its own type.
  static constexpr auto wrapped_type = [](cl_device_type type) -> cl_device_type {
    const auto own = number_in(ask_bytes(real.clGetDeviceInfo, the_device(), CL_DEVICE_TYPE));
    if (type == CL_DEVICE_TYPE_GPU) return own;
    return type == own ? CL_DEVICE_TYPE_GPU : type;
  };
  wrap<&Table::clGetDeviceIDs, &Table::clCreateContextFromType>(
      table, [](auto next, auto where, cl_device_type type, auto... rest) {
        return next(where, wrapped_type(type), rest...);
      });
}

}  // namespace faulty
