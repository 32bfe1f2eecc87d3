#include "setup/drivers.hpp"

#include <algorithm>
#include <system_error>

#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace clprobe {
namespace {

constexpr std::size_t longest_icd = 4096;

Driver read_icd(const std::string& path) {
  try {
    const auto content = text::replace_all(os::read_file(path, longest_icd), "\xEF\xBB\xBF", "");
    return {path, std::string(text::trim(text::split(text::trim(content), '\n').front()))};
  } catch (const std::system_error&) {
    return {path, ""};
  }
}

void add(std::vector<Driver>& drivers, Driver driver) {
  const auto same = [&](const Driver& other) { return other.library == driver.library; };
  if (driver.library.empty() || std::none_of(drivers.begin(), drivers.end(), same)) {
    drivers.push_back(std::move(driver));
  }
}

void add_from(std::vector<Driver>& drivers, const std::string& path) {
  if (path.ends_with(".icd")) return add(drivers, read_icd(path));
  if (!os::is_folder(path)) {
    if (os::exists(path)) add(drivers, {"", os::absolute(path)});
    return;
  }
  try {
    for (const auto& entry : os::list_folder(path)) {
      if (entry.ends_with(".icd")) add(drivers, read_icd(entry));
    }
  } catch (const std::system_error&) {
    // The loader sees no driver in a folder that it cannot read, either.
  }
}

}  // namespace

std::vector<Driver> registered_drivers() {
  std::vector<Driver> drivers;
  const auto libraries = os::environment_variable("OCL_ICD_FILENAMES").value_or("");
  for (const auto library : text::split(libraries, ':')) {
    if (!library.empty()) add(drivers, {"", std::string(library)});
  }
  std::string place = "/etc/OpenCL/vendors";
  for (const auto* variable : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"}) {
    const auto value = os::environment_variable(variable).value_or("");
    if (!value.empty()) place = value;
  }
  add_from(drivers, place);
  return drivers;
}

std::vector<Driver> drivers_at(const text::Strings& paths) {
  std::vector<Driver> drivers;
  for (const auto& path : paths) {
    const bool is_bare_library = !text::contains(path, "/") && text::contains(path, ".so");
    if (os::exists(path)) {
      add_from(drivers, path);
    } else if (is_bare_library) {
      add(drivers, {"", path});
    } else {
      throw InputError("--icd " + path + ": no such file or folder");
    }
  }
  return drivers;
}

}  // namespace clprobe
