#include "setup/libraries.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "setup/environment.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr std::array system_folders{"usr/lib", "usr/lib64", "usr/lib/*-linux-gnu*", "usr/local/lib",
                                    "usr/local/lib64"};
constexpr std::array driver_folders{"usr/lib/*-linux-gnu*/nvidia/current",
                                    "usr/local/nvidia/lib64",
                                    "usr/lib/wsl/lib",
                                    "usr/lib*/intel-opencl",
                                    "usr/lib/*-linux-gnu*/intel-opencl",
                                    "usr/local/lib/intel-opencl",
                                    "opt/intel/oneapi/compiler/latest/lib",
                                    "opt/intel/opencl*/lib64",
                                    "opt/rocm*/lib",
                                    "opt/rocm*/opencl/lib",
                                    "opt/amdgpu-pro/lib/*",
                                    "opt/amdgpu-pro/lib64",
                                    "opt/AMDAPP*/lib/*"};

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

text::Strings entries_like(const std::string& folder, std::string_view pattern) {
  auto entries = os::unsorted_entries(folder);
  std::erase_if(entries, [&](const std::string& path) {
    return !text::glob_matches(pattern, last_part(path));
  });
  std::sort(entries.begin(), entries.end());
  return entries;
}

text::Strings expanded(const std::string& root, std::string_view pattern) {
  text::Strings paths{root};
  for (const auto part : text::split(pattern, '/')) {
    text::Strings deeper;
    for (const auto& path : paths) {
      const auto found = text::contains(part, "*") ? entries_like(path + "/", part)
                                                   : text::Strings{path + "/" + std::string(part)};
      deeper.insert(deeper.end(), found.begin(), found.end());
    }
    paths = std::move(deeper);
  }
  return paths;
}

std::string elf_architecture(const std::string& path) {
  constexpr std::array<std::pair<unsigned, const char*>, 8> machines{{{3, "x86"},
                                                                      {62, "x86"},
                                                                      {40, "Arm"},
                                                                      {183, "Arm"},
                                                                      {20, "PowerPC"},
                                                                      {21, "PowerPC"},
                                                                      {22, "s390"},
                                                                      {243, "RISC-V"}}};
  constexpr std::size_t class_at = 4;
  constexpr std::size_t byte_order_at = 5;
  constexpr std::size_t machine_at = 18;
  const auto header = os::peek(path, machine_at + 2);
  if (header.size() < machine_at + 2 || !header.starts_with("\177ELF")) return "";
  const unsigned machine =
      static_cast<unsigned char>(header[machine_at + (header[byte_order_at] == 1 ? 0 : 1)]);
  const auto* bits = header[class_at] == 1 ? "32" : "64";
  for (const auto& [number, name] : machines) {
    if (number == machine) return text::format("{}-bit {}", bits, name);
  }
  return text::format("{}-bit ELF machine {}", bits, machine);
}

std::string pe_architecture(const std::string& path) {
  constexpr std::array<std::pair<std::string_view, const char*>, 3> machines{
      {{"\x4C\x01", "32-bit x86"}, {"\x64\x86", "64-bit x86"}, {"\x64\xAA", "64-bit Arm"}}};
  const std::string signature("PE\0\0", 4);
  const auto header = os::peek(path, 1024);
  if (!header.starts_with("MZ")) return "";
  for (const auto& [number, name] : machines) {
    if (text::contains(header, signature + std::string(number))) return name;
  }
  return "";
}

}  // namespace

std::string library_stem(std::string_view path) {
  auto name = last_part(path);
  name = name.substr(0, std::min(name.find(".so"), name.find(".dylib")));
  return std::string(name.substr(0, name.find_last_not_of("0123456789.-_") + 1));
}

std::string foreign_architecture(const std::string& path) {
  const auto architecture_in = os::is_windows ? pe_architecture : elf_architecture;
  const auto architecture = architecture_in(path);
  return architecture == architecture_in(os::own_executable()) ? "" : architecture;
}

text::Strings linker_folders(const std::string& root) {
  text::Strings folders;
  for (const auto* pattern : system_folders) {
    for (auto& folder : expanded(root, pattern)) folders.push_back(std::move(folder));
  }
  return folders;
}

bool is_in_system_folder(const std::string& library) {
  const auto folders = linker_folders("");
  return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
    return os::real_path(folder) == os::real_path(os::folder_of(library));
  });
}

text::Strings installed_libraries(const std::string& root) {
  auto folders = paths_in("LD_LIBRARY_PATH");
  for (auto& folder : linker_folders(root)) folders.push_back(std::move(folder));
  for (const auto* pattern : driver_folders) {
    for (auto& folder : expanded(root, pattern)) folders.push_back(std::move(folder));
  }
  text::Strings libraries;
  for (const auto& folder : folders) {
    for (auto& path : entries_like(folder, "lib*.so*")) libraries.push_back(std::move(path));
  }
  return libraries;
}

std::string library_like(std::string_view stem, const text::Strings& libraries) {
  for (const auto& path : libraries) {
    if (library_stem(path) == stem && os::is_plain_file(path) && foreign_architecture(path).empty())
      return path;
  }
  return "";
}

}  // namespace clprobe
