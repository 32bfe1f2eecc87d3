#pragma once

#include <map>

#include "launch/test_file.hpp"

namespace clprobe::launch {

// The files that hold one test, by their names, which all start with `stem`. Throws Malformed if
// the format cannot say it.
std::map<std::string, std::string> files_for(const std::string& stem, const TestProgram& program,
                                             const Launch& test);

}  // namespace clprobe::launch
