#pragma once

#include <set>
#include <string>
#include <vector>

#include "launch/test_file.hpp"

namespace clprobe::launch {

struct FileChoice {
  text::Strings files;  // and folders
  std::string build_options;
};

// Its program is whole, and its options include the user's.
struct LoadedFile : TestFile {
  std::string file_name;  // without the folder
  std::string path;       // as it was typed or found
  std::string id;         // "file.<stem>", and unique
};

struct LoadedFiles {
  std::vector<LoadedFile> files;
  text::Strings problems;  // as in "a.cl:3: cause", one for each file that was left out
};

LoadedFiles load_files(const FileChoice& choice);

// Writes the headers into a source that stands at this path, and returns their paths. Throws
// Malformed.
std::set<std::string> resolve_includes(TestProgram& file, const std::string& path);

}  // namespace clprobe::launch
