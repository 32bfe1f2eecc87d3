#include "os/paths.hpp"

#include <filesystem>
#include <system_error>

#include "os/files.hpp"
#include "os/native_path.hpp"

namespace clprobe::os {

std::string file_name(std::string_view path) { return utf8(native(path).filename()); }

std::string folder_of(std::string_view path) {
  const auto folder = utf8(native(path).parent_path());
  return folder.empty() ? "." : folder;
}

bool is_plain_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(native(path), ignored);
}

std::string link_target(const std::string& path) {
  std::error_code ignored;
  return utf8(std::filesystem::read_symlink(native(path), ignored));
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const auto real = std::filesystem::canonical(native(path), error);
  return error ? path : utf8(real);
}

std::vector<std::string> unsorted_entries(const std::string& folder, std::error_code& error) {
  std::vector<std::string> entries;
  for (std::filesystem::directory_iterator at(native(folder), error), end; at != end;
       at.increment(error)) {
    entries.push_back(utf8(at->path()));
  }
  return entries;
}

std::vector<std::string> unsorted_entries(const std::string& folder) {
  std::error_code ignored;
  return unsorted_entries(folder, ignored);
}

std::string peek(const std::string& path, std::size_t limit) {
  try {
    return is_plain_file(path) ? read_file(path, limit) : "";
  } catch (const std::system_error&) {
    return "";
  }
}

std::string setting_in(const std::string& path, std::string_view key) {
  const auto content = "\n" + peek(path) + "\n";
  const auto found = content.find("\n" + std::string(key));
  if (found == std::string::npos) return "";
  const auto start = content.find_first_not_of(" \t=:\"", found + 1 + key.size());
  return content.substr(start, content.find_first_of("\"\n", start) - start);
}

}  // namespace clprobe::os
