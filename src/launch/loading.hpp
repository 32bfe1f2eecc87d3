#pragma once

#include <functional>
#include <string>
#include <vector>

#include "launch/includes.hpp"
#include "launch/test_file.hpp"

namespace clprobe::launch {

struct FileChoice {
  text::Strings files;  // and folders
  std::string build_options;
  // Is told of each file that is used, headers and data too.
  std::function<void(const std::string& path)> on_input = [](const std::string& /*path*/) {};
};

// Its program is whole, and its options include the user's.
struct LoadedFile : TestFile {
  std::string file_name;  // without the folder
  std::string path;       // as it was typed or found
  std::string id;         // "file.<stem>", and unique
  Includes includes;
};

struct LoadedFiles {
  std::vector<LoadedFile> files;
  text::Strings problems;  // as in "a.cl:3: cause", one for each file that was left out
};

// Stops early if the user interrupts it.
LoadedFiles load_files(const FileChoice& choice);

// Writes the headers into a source that stands at this path. Throws Malformed.
Includes resolve_includes(TestProgram& file, const std::string& path);

}  // namespace clprobe::launch
