#include <dlfcn.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#else
#include <link.h>
#endif

#include <array>

#include "os/inspection.hpp"
#include "os/paths.hpp"

namespace clprobe::os {
namespace {

#ifdef __APPLE__
std::string system_setting(const char* name) {
  std::array<char, 256> value{};
  auto size = value.size() - 1;
  sysctlbyname(name, value.data(), &size, nullptr, 0);
  return value.data();
}
#endif

}  // namespace

SystemFacts system_facts() {
  utsname names{};
  uname(&names);
  SystemFacts facts{.kernel = std::string(names.sysname) + " " + names.release,
                    .architecture = names.machine};
#ifdef __APPLE__
  facts.name = "macOS " + system_setting("kern.osproductversion");
  facts.cpu = system_setting("machdep.cpu.brand_string");
#else
  facts.name = setting_in("/etc/os-release", "PRETTY_NAME");
  facts.cpu = setting_in("/proc/cpuinfo", "model name");
#endif
  return facts;
}

std::string library_holding(const void* address) {
  Dl_info info{};
  const bool known = address != nullptr && dladdr(address, &info) != 0 && info.dli_fname != nullptr;
  return known ? info.dli_fname : "";
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
#ifdef __APPLE__
  for (std::uint32_t i = 0; i < _dyld_image_count(); ++i)
    paths.emplace_back(_dyld_get_image_name(i));
#else
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
#endif
  return paths;
}

bool may_use(const std::string& path) { return access(path.c_str(), R_OK | W_OK) == 0; }

std::string owning_group(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "";
  const group* owner = getgrgid(status.st_gid);
  return owner != nullptr ? owner->gr_name : std::to_string(status.st_gid);
}

std::vector<Registration> driver_registrations() { return {}; }
std::vector<Registration> layer_registrations() { return {}; }

}  // namespace clprobe::os
