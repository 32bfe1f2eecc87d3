#pragma once

#include <string>
#include <vector>

#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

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

}  // namespace clprobe::probe_file
