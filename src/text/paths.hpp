#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace clprobe::text {

// The file's name for one piece, with its folder for two, and so on up to the whole path.
std::string_view path_tail(std::string_view path, std::size_t pieces = 1);

// Whether it is relative, and never goes up: it then tells nothing of the machine.
bool is_below_working_folder(std::string_view path);

// For each path its shortest tail that no other has.
std::map<std::string, std::string> distinct_tails(const std::set<std::string>& paths);

}  // namespace clprobe::text
