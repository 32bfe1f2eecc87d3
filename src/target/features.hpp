#pragma once

#include "launch/test_file.hpp"

// What a program's source shows of its needs, without a compiler.
namespace clprobe::target {

// A phrase for each feature that it surely needs, and the device does not claim. Code under an #if
// does not count, since the device may leave it out.
text::Strings missing_features(const launch::TestProgram& file, const Claims& claims);

// For each argument, whether every definition of the launch's kernel takes it in constant memory.
std::vector<bool> constant_arguments(const launch::TestProgram& file, const launch::Launch& test);

}  // namespace clprobe::target
