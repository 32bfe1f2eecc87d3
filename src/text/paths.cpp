#include "text/paths.hpp"

namespace clprobe::text {

std::string_view path_tail(std::string_view path, std::size_t pieces) {
  for (auto i = path.size(); i > 0; --i) {
    if ((path[i - 1] == '/' || path[i - 1] == '\\') && --pieces == 0) return path.substr(i);
  }
  return path;
}

bool is_below_working_folder(std::string_view path) {
  return path.find_first_of("/\\~") != 0 && path.find(':') != 1 && path.find("../") == path.npos &&
         path.find("..\\") == path.npos;
}

std::map<std::string, std::string> distinct_tails(const std::set<std::string>& paths) {
  std::map<std::string, std::string> tails;
  for (std::size_t pieces = 1; tails.size() < paths.size(); ++pieces) {
    std::map<std::string_view, std::size_t> counts;
    for (const auto& path : paths) ++counts[path_tail(path, pieces)];
    for (const auto& path : paths) {
      if (const auto tail = path_tail(path, pieces); counts[tail] == 1)
        tails.try_emplace(path, tail);
    }
  }
  return tails;
}

}  // namespace clprobe::text
