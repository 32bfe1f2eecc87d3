#include "recorder/imports_windows.hpp"
// This needs windows.h.
#include <psapi.h>

#include <array>
#include <atomic>

namespace clprobe::recorder {
namespace {

struct Diversion {
  std::atomic<void*> function;  // null in a free place
  void* replacement;
  HMODULE module;
};

// Any thread may read it at any time.
std::array<Diversion, 256> diversions;

template <class T>
T* part_of(HMODULE module, std::size_t offset) {
  return reinterpret_cast<T*>(reinterpret_cast<char*>(module) + offset);
}

// A module of .NET may have a header of 32 bits, and then has nothing to divert.
IMAGE_DATA_DIRECTORY directory_of(HMODULE module, int index) {
  const auto& header =
      part_of<IMAGE_NT_HEADERS64>(module, part_of<IMAGE_DOS_HEADER>(module, 0)->e_lfanew)
          ->OptionalHeader;
  return header.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC ? header.DataDirectory[index]
                                                       : IMAGE_DATA_DIRECTORY{};
}

void overwrite(void** slot, void* value) {
  MEMORY_BASIC_INFORMATION region{};
  VirtualQuery(slot, &region, sizeof region);
  // Another thread may be running code in the same page.
  constexpr DWORD runnable = PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
  const DWORD open = (region.Protect & runnable) != 0 ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE;
  DWORD before = 0;
  if (VirtualProtect(slot, sizeof value, open, &before) == 0) return;
  *slot = value;
  VirtualProtect(slot, sizeof value, before, &before);
}

}  // namespace

void divert(void* function, void* replacement) {
  if (function == nullptr) return;
  for (auto& place : diversions) {
    if (place.function != nullptr) continue;
    place.replacement = replacement;
    place.module = os::windows::module_holding(function);
    place.function = function;
    return;
  }
}

void forget_diversions_from(HMODULE module) {
  for (auto& place : diversions) {
    if (place.module == module) place.function = nullptr;
  }
}

void* diverted(void* address) {
  if (address == nullptr) return address;
  for (const auto& place : diversions) {
    if (place.function == address) return place.replacement;
  }
  return address;
}

void apply_diversions_to(HMODULE module) {
  const auto imports = directory_of(module, IMAGE_DIRECTORY_ENTRY_IMPORT);
  if (imports.Size == 0) return;
  for (auto* library = part_of<IMAGE_IMPORT_DESCRIPTOR>(module, imports.VirtualAddress);
       library->Name != 0 && library->FirstThunk != 0; ++library) {
    for (auto* slot = part_of<void*>(module, library->FirstThunk); *slot != nullptr; ++slot) {
      if (void* replacement = diverted(*slot); replacement != *slot) overwrite(slot, replacement);
    }
  }
}

std::vector<HMODULE> loaded_modules() {
  std::vector<HMODULE> modules;
  for (DWORD room = 0, needed = sizeof(HMODULE); room < needed;) {
    room = needed;
    modules.resize(room / sizeof(HMODULE));
    if (K32EnumProcessModules(GetCurrentProcess(), modules.data(), room, &needed) == 0) return {};
    modules.resize(needed / sizeof(HMODULE));
  }
  return modules;
}

void* exported_by(HMODULE module, std::string_view name) {
  const auto [start, size] = directory_of(module, IMAGE_DIRECTORY_ENTRY_EXPORT);
  if (size == 0) return nullptr;
  const auto& exports = *part_of<IMAGE_EXPORT_DIRECTORY>(module, start);
  for (DWORD i = 0; i < exports.NumberOfNames; ++i) {
    if (name != part_of<char>(module, part_of<DWORD>(module, exports.AddressOfNames)[i])) continue;
    const auto ordinal = part_of<WORD>(module, exports.AddressOfNameOrdinals)[i];
    const auto offset = part_of<DWORD>(module, exports.AddressOfFunctions)[ordinal];
    return offset - start < size ? nullptr : part_of<void>(module, offset);
  }
  return nullptr;
}

}  // namespace clprobe::recorder
