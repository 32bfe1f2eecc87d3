#pragma once

#include <map>
#include <span>

#include "launch/test_file.hpp"

// The only writer of test files. Both functions throw Malformed if the format cannot say it.
namespace clprobe::launch {

// The files that hold one test, by their names, which all start with `stem`. Long data, and data
// that no list of numbers gives bit for bit, is in files of its own.
std::map<std::string, std::string> files_for(const std::string& stem, const TestProgram& program,
                                             const Launch& test);

// One .cl file that lists all its values. The program must be source.
std::string text_for(const TestProgram& program, std::span<const Launch> tests);

}  // namespace clprobe::launch
