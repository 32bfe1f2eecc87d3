#include "recorder/objects.hpp"

#include <cstring>
#include <map>
#include <mutex>
#include <unordered_map>

#include "recorder/folder.hpp"

namespace clprobe::recorder {
namespace {

constexpr std::size_t most_refusals = 16;

// What all kernel objects of one name and one program share.
struct KernelHistory {
  std::string name;
  recording::ShortName short_name;
  std::uint64_t program = 0;
  std::uint64_t launches = 0;
  std::vector<std::size_t> hashes;  // of the distinct launches so far
  std::size_t refusals = 0;         // among those
};

struct KernelState {
  KernelHistory* history = nullptr;
  std::vector<SetArgument> arguments;
  bool has_indirect_svm = false;
};

struct ProgramState {
  char kind = 0;
  std::string content;
  std::uint64_t hash = 0;  // once it is built
};

struct Objects {
  std::mutex mutex;  // never held during a call of the driver, which may call the program back
  std::unordered_map<cl_program, ProgramState> programs;
  std::unordered_map<std::size_t, std::uint64_t> origins;  // of binaries, by their hashes
  std::unordered_map<cl_kernel, KernelState> kernels;
  std::unordered_map<const void*, SetArgument::Kind> handles;
  std::map<std::pair<std::uint64_t, std::string>, KernelHistory> histories;
};

Objects& the_objects() {
  static auto& objects = *new Objects();
  return objects;
}

template <class Action>
auto with_objects(Action action) {
  auto& objects = the_objects();
  const std::lock_guard lock(objects.mutex);
  return action(objects);
}

void set_argument(Objects& objects, cl_kernel kernel, cl_uint index, SetArgument::Kind kind,
                  std::size_t size, std::string_view bytes) {
  auto& arguments = objects.kernels[kernel].arguments;
  if (index >= arguments.size()) return;
  arguments[index].kind = kind;
  arguments[index].size = size;
  arguments[index].bytes = bytes;
}

// For a program that was linked, or made from IL. Asking can make a driver compile every kernel.
std::uint64_t save_binary_of(Driver& driver, cl_program program) {
  const auto query = driver.real.clGetProgramInfo;
  if (ask<cl_uint>(query, program, CL_PROGRAM_NUM_DEVICES) != 1) return 0;
  std::string binary(ask<std::size_t>(query, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* start = binary.data();
  if (binary.empty() || query(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) != 0)
    return 0;
  return save_program('b', "", binary);
}

std::size_t hash_of(const KernelState& kernel, const recording::Launch& launch) {
  std::string whole;
  for (const auto& sizes : {launch.global, launch.local, launch.offset})
    whole.append(reinterpret_cast<const char*>(sizes.data()), sizeof sizes);
  for (const auto& argument : kernel.arguments)
    whole += argument.bytes + std::to_string(argument.size);
  return std::hash<std::string>()(whole);
}

}  // namespace

void note_created(Driver& /*driver*/, cl_program program) {
  with_objects([&](Objects& objects) { objects.programs.erase(program); });
}

void note_created(Driver& driver, cl_kernel kernel) {
  const auto query = driver.real.clGetKernelInfo;
  auto* program = ask<cl_program>(query, kernel, CL_KERNEL_PROGRAM);
  const auto name = ask_text(query, kernel, CL_KERNEL_FUNCTION_NAME);
  const auto count = ask<cl_uint>(query, kernel, CL_KERNEL_NUM_ARGS);
  auto hash = with_objects([&](Objects& objects) { return objects.programs[program].hash; });
  if (hash == 0) hash = save_binary_of(driver, program);
  with_objects([&](Objects& objects) {
    objects.programs[program].hash = hash;
    const KernelHistory fresh{name, recording::ShortName(name), hash};
    objects.kernels[kernel] = {&objects.histories.try_emplace({hash, name}, fresh).first->second,
                               std::vector<SetArgument>(count)};
  });
}

void note_created(Driver& /*driver*/, cl_mem memory) {
  with_objects([&](Objects& objects) { objects.handles[memory] = SetArgument::Kind::memory; });
}

void note_created(Driver& /*driver*/, cl_sampler sampler) {
  with_objects([&](Objects& objects) { objects.handles[sampler] = SetArgument::Kind::sampler; });
}

void note_created(Driver& /*driver*/, const void* /*any other*/) {}

void note_content(cl_program program, char kind, std::string content) {
  with_objects([&](Objects& objects) {
    const auto origin = objects.origins.find(std::hash<std::string>()(content));
    objects.programs[program] = origin != objects.origins.end()
                                    ? ProgramState{.hash = origin->second}
                                    : ProgramState{kind, std::move(content)};
  });
}

void note_binary_of(cl_program program, std::string_view binary) {
  with_objects([&](Objects& objects) {
    if (const auto hash = objects.programs[program].hash)
      objects.origins[std::hash<std::string_view>()(binary)] = hash;
  });
}

void note_build(cl_program program, const char* options) {
  with_objects([&](Objects& objects) {
    auto& [kind, content, hash] = objects.programs[program];
    if (!content.empty()) hash = save_program(kind, options != nullptr ? options : "", content);
  });
}

void note_release(cl_program program) {
  with_objects([&](Objects& objects) { objects.programs[program].content = std::string(); });
}

void note_link(cl_program linked, cl_program sole_input) {
  with_objects(
      [&](Objects& objects) { objects.programs[linked].hash = objects.programs[sole_input].hash; });
}

void note_clone(cl_kernel clone, cl_kernel original) {
  with_objects([&](Objects& objects) { objects.kernels[clone] = objects.kernels[original]; });
}

void note_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  with_objects([&](Objects& objects) {
    if (value == nullptr)
      return set_argument(objects, kernel, index, SetArgument::Kind::no_value, size, "");
    const void* handle = nullptr;
    if (size == sizeof handle) std::memcpy(&handle, value, size);
    const auto known = objects.handles.find(handle);
    set_argument(objects, kernel, index,
                 known != objects.handles.end() ? known->second : SetArgument::Kind::value, size,
                 {static_cast<const char*>(value), size});
  });
}

void note_svm_argument(cl_kernel kernel, cl_uint index) {
  with_objects([&](Objects& objects) {
    set_argument(objects, kernel, index, SetArgument::Kind::svm, 0, "");
  });
}

void note_indirect_svm(cl_kernel kernel) {
  with_objects([&](Objects& objects) { objects.kernels[kernel].has_indirect_svm = true; });
}

std::unique_ptr<WantedLaunch> note_launch(cl_kernel kernel, const Range& range) {
  return with_objects([&](Objects& objects) -> std::unique_ptr<WantedLaunch> {
    const auto& state = objects.kernels[kernel];
    auto* history = state.history;
    if (history == nullptr) return nullptr;
    this_thread().kernel = history->short_name;
    ++history->launches;
    auto& hashes = history->hashes;
    if (hashes.size() >= recording::launches_of_a_kernel + history->refusals ||
        range.dimensions < 1 || range.dimensions > 3 || range.global == nullptr)
      return nullptr;
    recording::Launch launch{.program = history->program, .number = history->launches};
    for (cl_uint i = 0; i < range.dimensions; ++i) {
      if (range.global[i] == 0) return nullptr;
      launch.global.at(i) = range.global[i];
      if (range.local != nullptr) launch.local.at(i) = range.local[i];
      if (range.offset != nullptr) launch.offset.at(i) = range.offset[i];
    }
    const auto hash = hash_of(state, launch);
    if (std::find(hashes.begin(), hashes.end(), hash) != hashes.end()) return nullptr;
    hashes.push_back(hash);
    launch.kernel = decltype(launch.kernel)(history->name);
    launch.dimensions = range.dimensions;
    if (state.has_indirect_svm) launch.gap = recording::Gap::svm;
    if (history->program == 0) launch.gap = recording::Gap::no_program;
    return std::make_unique<WantedLaunch>(WantedLaunch{launch, state.arguments});
  });
}

void note_refused_launch(cl_kernel kernel) {
  with_objects([&](Objects& objects) {
    auto& refusals = objects.kernels[kernel].history->refusals;
    refusals = std::min(refusals + 1, most_refusals);
  });
}

recording::ShortName name_of(cl_kernel kernel) {
  return with_objects([&](Objects& objects) {
    const auto* history = objects.kernels[kernel].history;
    return history != nullptr ? history->short_name : recording::ShortName();
  });
}

}  // namespace clprobe::recorder
