#pragma once

#include <map>

#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

// The files that hold one test, by their names, which all start with `stem`. Throws Malformed if
// the format cannot say it.
std::map<std::string, std::string> files_for(const std::string& stem, const TestProgram& program,
                                             const Test& test);

}  // namespace clprobe::probe_file
