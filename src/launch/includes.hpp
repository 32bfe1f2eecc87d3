#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clprobe::launch {

struct SourceFile {
  std::string path;  // the same however the file was reached
  std::string content;
};

// The file that `#include "name"` means in the file at the path `from`, if there is one.
using IncludeFinder =
    std::function<std::optional<SourceFile>(const std::string& from, const std::string& name)>;

struct Includes {
  struct Unfollowed {
    std::string file;  // as the line marks name it
    std::size_t line = 0;
    std::string operand;  // with its quotes or brackets
  };

  std::map<std::string, std::string> paths;  // of the files, by their names in the line marks
  std::vector<Unfollowed> unfollowed;
};

struct WholeSource {
  std::string text;
  bool has_computed_include = false;    // as in "#include MACRO", which only the driver can follow
  bool asks_for_absent_header = false;  // with __has_include, which is left to the driver
  Includes includes;
};

// The source with each header that can be found written into it. Unlike -I, that works with any
// path on any driver, and a reproducer then needs none of the user's files. Logs name each
// file, and not the driver's temporary one. Throws Malformed.
WholeSource with_includes(const SourceFile& main, const IncludeFinder& find);

}  // namespace clprobe::launch
