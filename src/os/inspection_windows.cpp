// clang-format off
#include "os/windows.hpp"
#include <tlhelp32.h>
// clang-format on

#include <cstdlib>

#include "os/inspection.hpp"

namespace clprobe::os {
namespace {

// One under HKEY_LOCAL_MACHINE. A key that cannot be opened has nothing in it.
class RegistryKey {
 public:
  explicit RegistryKey(std::wstring path) : path_(std::move(path)) {
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, path_.c_str(), 0, KEY_READ, &key_) != ERROR_SUCCESS)
      key_ = nullptr;
  }
  ~RegistryKey() {
    if (key_ != nullptr) RegCloseKey(key_);
  }
  RegistryKey(const RegistryKey&) = delete;
  RegistryKey& operator=(const RegistryKey&) = delete;

  std::string name() const { return "HKLM\\" + windows::narrow(path_); }

  // A string, or the first of a list of them.
  std::string text(const wchar_t* value) const {
    std::vector<wchar_t> words(windows::longest_text);
    DWORD size = windows::longest_text * sizeof(wchar_t);
    const auto status = RegGetValueW(key_, nullptr, value, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                                     nullptr, words.data(), &size);
    return status == ERROR_SUCCESS ? windows::narrow(words.data()) : "";
  }

  std::optional<std::uint32_t> number(const wchar_t* value) const {
    DWORD content = 0;
    DWORD size = sizeof content;
    const auto status =
        RegGetValueW(key_, nullptr, value, RRF_RT_REG_DWORD, nullptr, &content, &size);
    return status == ERROR_SUCCESS ? std::optional<std::uint32_t>(content) : std::nullopt;
  }

  std::vector<std::wstring> values() const { return listed_by(RegEnumValueW); }

  std::vector<std::wstring> paths_below() const {
    auto paths = listed_by(RegEnumKeyExW);
    for (auto& path : paths) path.insert(0, path_ + L"\\");
    return paths;
  }

 private:
  template <class Enumerate>
  std::vector<std::wstring> listed_by(Enumerate enumerate) const {
    std::vector<std::wstring> names;
    std::vector<wchar_t> next(windows::longest_text);
    for (DWORD index = 0;; ++index) {
      DWORD length = windows::longest_text;
      if (enumerate(key_, index, next.data(), &length, nullptr, nullptr, nullptr, nullptr) !=
          ERROR_SUCCESS)
        return names;
      names.emplace_back(next.data(), length);
    }
  }

  std::wstring path_;
  HKEY key_ = nullptr;
};

void add_values(std::vector<Registration>& found, const RegistryKey& key) {
  for (const auto& value : key.values()) {
    if (!value.empty())
      found.push_back({key.name(), windows::narrow(value), false, key.number(value.c_str())});
  }
}

}  // namespace

SystemFacts system_facts() {
  constexpr unsigned long first_build_of_11 = 22000;
  const RegistryKey version(L"SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion");
  const auto build = version.text(L"CurrentBuildNumber");
  SystemFacts facts{
      .name = version.text(L"ProductName"),
      .kernel = "Windows NT build " + build,
      .architecture =
          RegistryKey(L"SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment")
              .text(L"PROCESSOR_ARCHITECTURE"),
      .cpu = RegistryKey(L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0")
                 .text(L"ProcessorNameString")};
  // Windows 11 still calls itself 10 there.
  const std::string ten = "Windows 10";
  if (facts.name.starts_with(ten) &&
      std::strtoul(build.c_str(), nullptr, 10) >= first_build_of_11) {
    facts.name.replace(0, ten.size(), "Windows 11");
  }
  if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr)
    facts.name += " (Wine)";
  return facts;
}

std::string library_holding(const void* address) {
  const HMODULE library = windows::module_holding(address);
  if (library == nullptr) return "";
  std::vector<wchar_t> path(windows::longest_text);
  GetModuleFileNameW(library, path.data(), windows::longest_text - 1);
  return windows::narrow(path.data());
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  const HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPMODULE, 0);
  if (snapshot == INVALID_HANDLE_VALUE) return paths;
  MODULEENTRY32W entry{.dwSize = sizeof(MODULEENTRY32W)};
  for (auto more = Module32FirstW(snapshot, &entry); more != 0;
       more = Module32NextW(snapshot, &entry)) {
    paths.push_back(library_holding(entry.modBaseAddr));
  }
  CloseHandle(snapshot);
  return paths;
}

// Windows has neither sudo nor device nodes, for which these two are asked.
bool may_use(const std::string& /*path*/) { return true; }
std::string owning_group(const std::string& /*path*/) { return ""; }

std::vector<Registration> driver_registrations() {
  std::vector<Registration> found;
  // Display adapters, and the software components that some of them bring.
  for (const auto* kind :
       {L"{4d36e968-e325-11ce-bfc1-08002be10318}", L"{5c4c3332-344d-483c-8739-259e934c9cc8}"}) {
    for (const auto& path :
         RegistryKey(std::wstring(L"SYSTEM\\CurrentControlSet\\Control\\Class\\") + kind)
             .paths_below()) {
      const RegistryKey adapter(path);
      const auto library = adapter.text(L"OpenCLDriverName");
      if (!library.empty()) found.push_back({adapter.name(), library, true});
    }
  }
  add_values(found, RegistryKey(L"SOFTWARE\\Khronos\\OpenCL\\Vendors"));
  return found;
}

std::vector<Registration> layer_registrations() {
  std::vector<Registration> found;
  add_values(found, RegistryKey(L"SOFTWARE\\Khronos\\OpenCL\\Layers"));
  std::erase_if(found, [](const Registration& layer) { return !layer.setting; });
  return found;
}

}  // namespace clprobe::os
