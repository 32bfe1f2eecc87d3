#pragma once

#include <span>

#include "recorder/driver.hpp"
#include "recorder/headers.hpp"

// Saves each program as it is built. Any thread may call these.
namespace clprobe::recorder {

struct SavedProgram {
  std::uint64_t hash = 0;
  recording::Gap gap = recording::Gap::no_program;
};

// A new object may have the address of one that is gone.
void note_created(Driver& driver, cl_program program);
// The kind is one of recording's.
void note_content(cl_program program, std::string_view kind, std::string content);
std::string content_of(cl_program program);
void note_constant(cl_program program, cl_uint id, std::string bytes);
// A program that is made from this binary later counts as the one that it came from.
void note_binary_of(cl_program program, std::string_view binary);
// Returns what it was before, for a call that turns out to leave the program alone.
SavedProgram note_build(cl_program program, const char* options, const GivenHeaders& given = {});
void undo_build(cl_program program, SavedProgram before);
// For its last reference.
void note_release(cl_program program);
void note_link(cl_program linked, std::span<const cl_program> inputs, const char* options);
// 0 if its content is not saved.
std::uint64_t hash_of_saved(cl_program program);
// Of one that has been built.
SavedProgram saved_form_of(Driver& driver, cl_program program);

}  // namespace clprobe::recorder
