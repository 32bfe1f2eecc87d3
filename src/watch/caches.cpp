#include "watch/caches.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "os/files.hpp"
#include "os/native_path.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "setup/check.hpp"
#include "setup/environment.hpp"
#include "setup/shell_commands.hpp"
#include "watch/linking.hpp"

namespace clprobe::watch {
namespace {

struct LibraryCache {
  const char* library;
  const char* variable;
  const char* value;  // null to unset it
};

// For a library that has no switch, and only lets its cache be moved.
constexpr const char* an_empty_folder = "";

constexpr std::array<LibraryCache, 6> library_caches{{
    {"PyOpenCL", "PYOPENCL_NO_CACHE", "1"},
    {"OpenCV", "OPENCV_OPENCL_CACHE_ENABLE", "0"},
    {"ArrayFire", "AF_JIT_KERNEL_CACHE_DIRECTORY", an_empty_folder},
    {"clFFT", "CLFFT_CACHE_PATH", nullptr},
    {"clBLAS", "CLBLAS_CACHE_PATH", nullptr},
    {"ViennaCL", "VIENNACL_CACHE_PATH", nullptr},
}};

// The caches of drivers, and those that would have to be downloaded or rebuilt at length.
const text::Strings caches_in_sight{"pocl",
                                    "mesa_shader_cache*",
                                    "neo_compiler_cache",
                                    "comgr",
                                    "nvidia",
                                    "huggingface",
                                    "fontconfig",
                                    "torch",
                                    "pip",
                                    "uv",
                                    "pypoetry",
                                    "ccache"};

std::string private_folder(const std::string& path) {
  os::make_folder(path);
  std::filesystem::permissions(os::native(path), std::filesystem::perms::owner_all);
  return path;
}

std::string stand_in_for_cache_home(const std::string& scratch) {
  auto folder = private_folder(scratch + "/cache");
  const auto chosen = variable("XDG_CACHE_HOME");
  const auto usual = chosen.empty() ? os::home_folder() + "/.cache" : os::absolute(chosen);
  for (const auto& entry : os::unsorted_entries(usual)) {
    const auto name = os::file_name(entry);
    if (text::matches_any(caches_in_sight, name))
      std::filesystem::create_symlink(os::native(entry), os::native(folder) / name);
  }
  return folder;
}

}  // namespace

Variables variables_for(Caches caches, const std::string& scratch) {
  if (caches == Caches::kept) return {};
  Variables variables;
  for (const auto& [library, name, value] : library_caches) {
    auto& change = variables.emplace_back(os::EnvironmentChange{name, std::nullopt});
    if (value != nullptr)
      change.value = *value != '\0' ? value : private_folder(scratch + "/" + library);
  }
  if (caches == Caches::hidden)
    variables.push_back({"XDG_CACHE_HOME", stand_in_for_cache_home(scratch)});
  return variables;
}

text::Strings folders_to_cover(Caches caches, const text::Strings& command) {
  if (caches != Caches::hidden) return {};
  const auto home = os::home_folder();
  text::Strings folders{home + "/.hashcat/kernels", home + "/.boost_compute", home + "/.vexcl"};
  // Where it is not installed, hashcat has its cache beside itself.
  const auto program = process_of(command).program;
  if (os::file_name(program).starts_with("hashcat"))
    folders.push_back(os::folder_of(program) + "/kernels");
  std::erase_if(folders, [](const std::string& folder) { return !os::is_folder(folder); });
  return folders;
}

Result describe_caches(Caches caches, bool has_used_binaries) {
  text::Strings libraries;
  for (const auto& one : library_caches) libraries.emplace_back(one.library);
  auto words = "The kernel caches of " + text::listed(libraries) + " were off for this run";
  if (caches == Caches::hidden) {
    words += ", and the program had an empty cache folder.";
  } else {
    words = caches == Caches::kept ? "Caches of kernels were kept, as asked."
                                   : words + "; --keep-caches leaves them on.";
    if (has_used_binaries && can_hide_caches)
      words += " Kernels came as binaries; --from-source asks for their source.";
  }
  return Check{"setup.program-caches", "kernels are built from their source"}.passed(words);
}

std::string command_for_source(text::Strings words) {
  const auto first = std::find(words.begin() + 1, words.end(), "watch") - words.begin();
  const auto options_end = std::find(words.begin(), words.end(), "--");
  words.erase(std::remove(words.begin(), options_end, "--keep-caches"), options_end);
  words.insert(words.begin() + std::min(first + 1, std::ssize(words)), "--from-source");
  for (auto& word : words) word = shell_word(word);
  return text::join(words, " ");
}

}  // namespace clprobe::watch
