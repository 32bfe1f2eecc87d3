#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// Looks at files that may well be missing or broken. Nothing here throws, or waits for a pipe.
namespace clprobe::os {

std::string file_name(std::string_view path);
std::string folder_of(std::string_view path);

bool is_plain_file(const std::string& path);
// "" unless it is a symbolic link.
std::string link_target(const std::string& path);
// With every link followed. The path itself if it leads nowhere.
std::string real_path(const std::string& path);
// Full paths, in the order in which the system gives them.
std::vector<std::string> unsorted_entries(const std::string& folder);
std::vector<std::string> unsorted_entries(const std::string& folder, std::error_code& error);

// At most `limit` bytes of a plain file, and otherwise "".
std::string peek(const std::string& path, std::size_t limit = 65536);
// The value in the first line of the form `key=value` or `key: value`, without quotes.
std::string setting_in(const std::string& path, std::string_view key);

}  // namespace clprobe::os
