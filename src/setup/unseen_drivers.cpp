#include "setup/unseen_drivers.hpp"

#include <algorithm>
#include <array>

#include "os/paths.hpp"
#include "setup/environment.hpp"
#include "setup/icd_file.hpp"
#include "setup/libraries.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

struct KnownDriver {
  const char* stem;
  const char* description;
  const char* icd_name;
};

constexpr std::array<KnownDriver, 9> known_drivers{{
    {"libnvidia-opencl", "NVIDIA's driver", "nvidia.icd"},
    {"libamdocl", "AMD's driver", "amdocl64.icd"},
    {"libamdocl-orca", "AMD's driver for older GPUs", "amdocl-orca64.icd"},
    {"libigdrcl", "Intel's GPU driver", "intel.icd"},
    {"libintelocl", "Intel's CPU runtime", "intel64.icd"},
    {"libpocl", "PoCL", "pocl.icd"},
    {"libMesaOpenCL", "Mesa's Clover", "mesa.icd"},
    {"libRusticlOpenCL", "Mesa's rusticl", "rusticl.icd"},
    {"libMaliOpenCL", "Arm's Mali driver", "mali.icd"},
}};

// The variable that takes the loader away from its own folder, or "".
std::string diverting_variable(const LoaderFacts& loader) {
  for (const auto* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (loader.honours(name) && !variable(name).empty()) return name;
  }
  return "";
}

std::string folder_in_use(const LoaderFacts& loader) {
  const auto chosen = variable(diverting_variable(loader));
  return os::is_folder(chosen) ? chosen : loader.vendors_folder;
}

text::Strings usual_folders(const LoaderFacts& loader) {
  text::Strings folders{loader.vendors_folder};
  const auto conda = variable("CONDA_PREFIX");
  for (const auto& folder : {std::string(system_vendors_folder), conda + system_vendors_folder}) {
    if (!text::has(folders, folder)) folders.push_back(folder);
  }
  return folders;
}

text::Strings registered_libraries(const Registry& registry) {
  auto libraries = registry.set_aside;
  for (const auto& driver : registry.drivers) {
    libraries.push_back(driver.library);
    libraries.push_back(os::real_path(driver.library));
  }
  return libraries;
}

bool has_library_like(const std::string& library, const text::Strings& libraries) {
  return std::any_of(libraries.begin(), libraries.end(), [&](const std::string& other) {
    return library_stem(other) == library_stem(library);
  });
}

std::string library_in(const std::string& file) { return parse_icd(os::peek(file)).library; }

// One file may give a library's bare name, and another its path.
bool has_same_library(const std::string& library, const text::Strings& libraries) {
  return std::any_of(libraries.begin(), libraries.end(), [&](const std::string& other) {
    return os::file_name(other) == os::file_name(library);
  });
}

Problem unread_folder(const Inquiry& inquiry, const std::string& folder,
                      const text::Strings& icds) {
  const auto& loader = inquiry.loader;
  text::Strings names;
  std::string words;
  const auto seen = registered_libraries(inquiry.registry);
  for (const auto& icd : icds) {
    names.push_back(os::file_name(icd));
    // Two releases of one driver are likely to conflict.
    if (!has_library_like(library_in(icd), seen)) words += shell_word(icd) + " ";
  }
  const auto unseen = text::join(names, ", ");
  if (const auto name = diverting_variable(loader); !name.empty()) {
    return {text::format("{} sends the loader elsewhere, so applications will not see {}", name,
                         unseen),
            "If that is not what you want:\nunset " + name, Severity::note};
  }
  if (folder != system_vendors_folder) {
    return {
        text::format("the conda environment registers {}, which only its own loader sees", unseen),
        "To see what its programs see:\nclprobe doctor --loader "
        "\"$CONDA_PREFIX/lib/libOpenCL.so.1\"",
        Severity::note};
  }
  const auto& own = loader.vendors_folder;
  const auto summary =
      text::format("the loader in use ({}) reads {} instead, so applications will not see {}",
                   loader.path, own, unseen);
  if (words.empty()) {
    return {summary, "None is needed: that folder registers another release of each.",
            Severity::note};
  }
  return {summary,
          "Link those that it lacks into its folder:\n" +
              (os::exists(own) ? "" : command_on(own, "mkdir -p " + shell_word(own)) + "\n") +
              command_on(own + "/", "ln -s " + words + shell_word(own))};
}

}  // namespace

Results check_other_folders(const Inquiry& inquiry) {
  const auto seen = registered_libraries(inquiry.registry);
  Check check{"setup.hidden", "the loader reads every folder that registers a driver"};
  Results results;
  for (const auto& folder : usual_folders(inquiry.loader)) {
    if (folder == inquiry.loader.vendors_folder && diverting_variable(inquiry.loader).empty())
      continue;
    text::Strings unseen;
    for (const auto& file : os::unsorted_entries(folder)) {
      const auto library = file.ends_with(".icd") ? library_in(file) : "";
      if (!library.empty() && !has_same_library(library, seen)) unseen.push_back(file);
    }
    std::sort(unseen.begin(), unseen.end());
    check.subject = folder;
    if (!unseen.empty()) results.push_back(check.failed(unread_folder(inquiry, folder, unseen)));
  }
  check.subject.clear();
  if (results.empty()) results.push_back(check.passed("no other folder registers a driver"));
  return results;
}

std::vector<StrayDriver> stray_drivers(const text::Strings& installed,
                                       const text::Strings& registered) {
  std::vector<StrayDriver> found;
  for (const auto& known : known_drivers) {
    if (has_library_like(known.stem, registered)) continue;
    const auto library = library_like(known.stem, installed);
    if (!library.empty()) found.push_back({known.description, library, known.icd_name});
  }
  return found;
}

Results check_unregistered(const Inquiry& inquiry) {
  auto registered = registered_libraries(inquiry.registry);
  for (const auto& folder : usual_folders(inquiry.loader)) {
    for (const auto& file : os::unsorted_entries(folder)) registered.push_back(library_in(file));
  }
  Check check{"setup.unregistered", "every installed driver is registered"};
  Results results;
  for (const auto& stray : stray_drivers(installed_libraries(""), registered)) {
    const auto devices = glance(inquiry.setup_for(stray.library)).device_names();
    check.subject = stray.library;
    results.push_back(check.failed(
        {stray.description + " is installed, but no .icd file names it" +
             (devices.empty() ? ". When tried, it showed no device"
                              : ", so applications will not see " + text::join(devices, ", ")),
         "Register it:\n" + command_to_register(stray.library, folder_in_use(inquiry.loader) + "/" +
                                                                   stray.icd_name),
         devices.empty() ? Severity::note : Severity::hazard}));
  }
  if (results.empty()) results.push_back(check.passed("no known driver lacks an .icd file"));
  return results;
}

}  // namespace clprobe
