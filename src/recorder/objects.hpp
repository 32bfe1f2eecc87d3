#pragma once

#include <memory>
#include <optional>

#include "recorder/driver.hpp"

// What the recorder remembers of the program's objects. Any thread may call these.
namespace clprobe::recorder {

// A new object may have the address of one that is gone.
void note_created(Driver& driver, cl_program program);
void note_created(Driver& driver, cl_kernel kernel);
void note_created(Driver& driver, cl_mem memory);
void note_created(Driver& driver, cl_sampler sampler);
void note_created(Driver& /*driver*/, const void* /*any other*/);

// The kind is 's' for source or 'b' for binary.
void note_content(cl_program program, char kind, std::string content);
// A program that is made from this binary later counts as the one that it came from.
void note_binary_of(cl_program program, std::string_view binary);
void note_build(cl_program program, const char* options);
// For its last reference.
void note_release(cl_program program);
void note_link(cl_program linked, cl_program sole_input);
void note_clone(cl_kernel clone, cl_kernel original);
void note_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
void note_svm_argument(cl_kernel kernel, cl_uint index);
void note_indirect_svm(cl_kernel kernel);

struct SetArgument {
  enum class Kind : std::uint8_t { unset, value, no_value, memory, sampler, svm };

  Kind kind = Kind::unset;
  std::size_t size = 0;
  std::string bytes;
};

struct Range {
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global;
  const std::size_t* local;
};

struct WantedLaunch {
  recording::Launch launch;
  std::vector<SetArgument> arguments;
};

// Null for all but the first few distinct launches of a kernel.
std::unique_ptr<WantedLaunch> note_launch(cl_kernel kernel, const Range& range);
// So that it takes none of the kernel's few places.
void note_refused_launch(cl_kernel kernel);
recording::ShortName name_of(cl_kernel kernel);

}  // namespace clprobe::recorder
