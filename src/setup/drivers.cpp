#include "setup/drivers.hpp"

#include <algorithm>
#include <system_error>

#include "model/input_error.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "setup/environment.hpp"
#include "setup/icd_file.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// The variable that leads to a driver, if any does.
struct Route {
  std::string variable;
  bool is_ignored = false;
};

Check folder_check(std::string folder) {
  return {"setup.folder", "a folder of .icd files", std::move(folder)};
}

// "" unless the file is short, and holds a library's name.
std::string library_named_in(const std::string& path) {
  constexpr std::size_t longest = 4096;
  const auto bytes = os::peek(path, longest);
  const auto library = bytes.size() < longest ? parse_icd(bytes).library : "";
  return looks_like_library(library) ? library : "";
}

class Collector {
 public:
  explicit Collector(const LoaderFacts& loader) : loader_(loader) {}

  void add_library(const std::string& library, const Route& route) {
    add({.library = library}, route);
  }

  void add_icd(const std::string& path, const Route& route) {
    const auto is_this = [&](const Driver& driver) { return driver.icd == path; };
    if (std::any_of(registry_.drivers.begin(), registry_.drivers.end(), is_this)) return;
    auto file = read_icd(path, loader_.is_ocl_icd() || loader_.failure);
    registry_.results.push_back(std::move(file.result));
    add({.icd = path, .library = file.library, .has_flawed_icd = !file.is_usable}, route);
  }

  void add_misnamed_icd(const std::string& path, const std::string& library) {
    registry_.results.push_back(misnamed_icd(path, library));
    add({.icd = path, .library = library, .has_flawed_icd = true}, {});
  }

  void add_folder(const std::string& folder, const Route& route) {
    text::Strings entries;
    try {
      entries = os::list_folder(folder);
    } catch (const std::system_error& error) {
      return add_unusable_folder(folder, route, error.code());
    }
    const auto first = registry_.drivers.size();
    const auto is_icd = [](const std::string& path) { return path.ends_with(".icd"); };
    const auto count =
        static_cast<std::size_t>(std::count_if(entries.begin(), entries.end(), is_icd));
    add_folder_result(folder, route, "it has no .icd file", count);
    for (const auto& entry : entries) {
      if (is_icd(entry)) add_icd(entry, route);
    }
    for (const auto& entry : entries) {
      if (!is_icd(entry)) look_at_other_file(entry);
    }
    order_as_on_disk(folder, first);
  }

  // What OCL_ICD_VENDORS names: a folder, or for ocl-icd also a file or a library.
  void add_vendors(const std::string& place, const std::string& usual_folder) {
    const Route to_file{"OCL_ICD_VENDORS", !loader_.is_ocl_icd()};
    const bool is_bare = !text::contains(place, "/");
    if (place.ends_with(".icd") && is_bare && os::exists(usual_folder + "/" + place)) {
      add_icd(usual_folder + "/" + place, to_file);
    } else if (os::is_plain_file(place) && place.ends_with(".icd")) {
      add_icd(place, to_file);
    } else if (os::is_plain_file(place) || (is_bare && looks_like_library(place))) {
      add_library(place, to_file);
    } else {
      add_folder(place, {"OCL_ICD_VENDORS"});
    }
  }

  Registry finish() {
    // An empty folder is no fault where a variable names the drivers instead.
    for (auto& result : registry_.results) {
      if (result.id != "setup.folder" || !result.failed() || registry_.drivers.empty()) continue;
      if (!text::has(barren_folders_, result.subject)) continue;
      result = folder_check(result.subject).passed(result.observed);
    }
    merge_duplicates(registry_, loader_);
    return std::move(registry_);
  }

 private:
  void add(Driver driver, const Route& route) {
    driver.variable = route.variable;
    driver.variable_is_ignored = route.is_ignored;
    driver.load_order = next_in_order_++;
    registry_.drivers.push_back(std::move(driver));
  }

  void add_folder_result(const std::string& folder, const Route& route, const std::string& lack,
                         std::size_t icds) {
    const auto check = folder_check(folder);
    if (icds > 0) {
      return registry_.results.push_back(
          check.passed("it has " + text::counted(icds, ".icd file")));
    }
    barren_folders_.push_back(folder);
    auto result = check.failed(
        route.variable.empty()
            ? Problem{lack + ", so no driver is registered",
                      "Install your GPU's OpenCL driver, or one for the CPU. On Debian and "
                      "Ubuntu:\nsudo apt install pocl-opencl-icd"}
            : Problem{text::format("{} sends the loader here, but {}", route.variable, lack),
                      "Correct the variable, or:\nunset " + route.variable});
    result.observed = lack;
    registry_.results.push_back(std::move(result));
  }

  void add_unusable_folder(const std::string& folder, const Route& route, std::error_code error) {
    if (error != std::errc::permission_denied) {
      return add_folder_result(folder, route,
                               os::exists(folder) ? "it is no folder" : "it does not exist", 0);
    }
    registry_.results.push_back(folder_check(folder).failed(
        {"it cannot be read: " + error.message(),
         "Let everyone read it:\n" + command_on(folder, "chmod a+rx " + shell_word(folder))}));
  }

  void look_at_other_file(const std::string& path) {
    const auto library = library_named_in(path);
    const auto has_it = [&](const Driver& driver) { return driver.library == library; };
    if (library.empty() || std::any_of(registry_.drivers.begin(), registry_.drivers.end(), has_it))
      return;
    registry_.set_aside.push_back(library);
    registry_.results.push_back(misnamed_icd(path, library));
  }

  // Loaders do not sort a folder, and some drivers conflict in one order only.
  void order_as_on_disk(const std::string& folder, std::size_t first) {
    for (const auto& entry : os::unsorted_entries(folder)) {
      for (auto i = first; i < registry_.drivers.size(); ++i) {
        if (registry_.drivers[i].icd == entry) registry_.drivers[i].load_order = next_in_order_++;
      }
    }
  }

  const LoaderFacts& loader_;
  Registry registry_;
  text::Strings barren_folders_;
  std::size_t next_in_order_ = 0;
};

bool have_one_library(const Driver& one, const Driver& other) {
  const auto& path = one.alone.loaded.driver_path;
  return (!one.library.empty() && one.library == other.library) ||
         (!path.empty() && os::real_path(path) == os::real_path(other.alone.loaded.driver_path));
}

Result duplicate_result(const Driver& kept, const Driver& again, const LoaderFacts& loader) {
  const Check check{"setup.duplicate", "each driver is registered once", again.name()};
  return check.failed(
      {text::format("it names the same library as {}{}", kept.name(),
                    loader.is_ocl_icd() ? ", so applications list each of its devices twice"
                                        : ". Other loaders would list its devices twice"),
       again.how_to_drop("Unregister it"),
       loader.is_ocl_icd() ? Severity::hazard : Severity::note});
}

}  // namespace

std::string Driver::how_to_drop(const std::string& words) const {
  if (!icd.empty()) return words + ":\n" + command_to_disable(icd);
  if (variable.empty()) return words + ".";
  auto others = paths_in(variable);
  std::erase(others, library);
  return words + ":\n" +
         (others.empty() ? "unset " + variable
                         : "export " + variable + "=" + shell_word(text::join(others, ":")));
}

Registry registered_drivers(const LoaderFacts& loader) {
  // Without a loader, the files are still worth checking.
  const auto route_by = [&](const char* name) {
    return Route{name, !loader.failure && !loader.honours(name)};
  };
  Collector collector(loader);
  for (const auto& library : paths_in("OCL_ICD_FILENAMES")) {
    collector.add_library(library, route_by("OCL_ICD_FILENAMES"));
  }
  const std::string own_folder = loader.failure ? system_vendors_folder : loader.vendors_folder;
  const auto other_folder = variable("OPENCL_VENDOR_PATH");
  const auto to_other = route_by("OPENCL_VENDOR_PATH");
  const bool uses_other = !other_folder.empty() && !to_other.is_ignored;
  if (const auto vendors = variable("OCL_ICD_VENDORS"); !vendors.empty()) {
    collector.add_vendors(vendors, uses_other ? other_folder : own_folder);
    return collector.finish();
  }
  if (!uses_other) collector.add_folder(own_folder, {});
  if (!other_folder.empty()) collector.add_folder(other_folder, to_other);
  return collector.finish();
}

Registry drivers_at(const text::Strings& paths, const LoaderFacts& loader) {
  Collector collector(loader);
  for (const auto& path : paths) {
    const bool is_there = os::exists(path) || !os::link_target(path).empty();
    if (os::is_folder(path)) {
      collector.add_folder(path, {});
    } else if (is_there && path.ends_with(".icd")) {
      collector.add_icd(path, {});
    } else if (const auto library = library_named_in(path); !library.empty()) {
      collector.add_misnamed_icd(path, library);
    } else if (os::is_plain_file(path)) {
      collector.add_library(os::absolute(path), {});
    } else if (!text::contains(path, "/") && looks_like_library(path)) {
      collector.add_library(path, {});
    } else {
      throw InputError(
          "--icd " + path +
          (os::exists(path) ? ": neither a plain file nor a folder" : ": no such file or folder"));
    }
  }
  return collector.finish();
}

void merge_duplicates(Registry& registry, const LoaderFacts& loader) {
  std::vector<Driver> kept;
  for (auto& driver : registry.drivers) {
    const auto twin = std::find_if(kept.begin(), kept.end(), [&](const Driver& other) {
      return have_one_library(driver, other);
    });
    if (twin == kept.end()) {
      kept.push_back(std::move(driver));
    } else if (!twin->is_visible() && driver.is_visible()) {
      *twin = std::move(driver);
    } else if (driver.is_visible() && !driver.icd.empty() && !twin->icd.empty()) {
      registry.results.push_back(duplicate_result(*twin, driver, loader));
    }
  }
  registry.drivers = std::move(kept);
}

}  // namespace clprobe
