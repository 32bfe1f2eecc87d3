#pragma once

#include <string>
#include <string_view>

#include "setup/check.hpp"
#include "text/strings.hpp"

namespace clprobe {

// An .icd file is a library's name and at most a line end. Loaders forgive nothing else.
struct IcdContent {
  std::string library;  // what the file means to name, or ""
  text::Strings flaws;  // stray bytes up to the first line end. Each completes "it has ..."
  bool has_further_lines = false;
};
IcdContent parse_icd(std::string_view bytes);

bool looks_like_library(std::string_view name);

struct IcdFile {
  std::string library;
  bool is_usable = false;  // by the loader, and not only by clprobe
  Result result;
};
IcdFile read_icd(const std::string& path, bool loader_stops_at_line_end);

// For a file that holds a library's name, but whose own does not end in ".icd".
Result misnamed_icd(const std::string& path, const std::string& library);

}  // namespace clprobe
