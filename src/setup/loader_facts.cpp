#include "setup/loader_facts.hpp"

#include <algorithm>
#include <array>

#include "model/input_error.hpp"
#include "opencl/loader.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "pool/worker_process.hpp"
#include "runner/verdict.hpp"
#include "setup/environment.hpp"
#include "setup/icd_file.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr std::size_t largest_loader = std::size_t{4} << 20U;

// The first whole string in the file that is a path with this ending.
std::string folder_ending_in(std::string_view file, std::string_view ending) {
  for (auto at = file.find(ending); at != file.npos; at = file.find(ending, at + 1)) {
    const auto start = file.rfind('\0', at) + 1;
    auto path = file.substr(start, file.find('\0', at) - start);
    if (path.ends_with('/')) path.remove_suffix(1);
    if (path.starts_with('/') && path.ends_with(ending)) return std::string(path);
  }
  return "";
}

Check loader_check(std::string subject) {
  return {"setup.loader", "an ICD loader can be opened", std::move(subject)};
}

const char* how_to_get_a_loader() {
  if (os::is_windows)
    return "Install your GPU's driver, which brings OpenCL.dll, or name a loader with --loader.";
  if (os::is_macos)
    return "The OpenCL framework is a part of macOS. Without it, name a loader with --loader.";
  return "Install one, or name one with --loader. On Debian and Ubuntu:\n"
         "sudo apt install --reinstall ocl-icd-libopencl1";
}

Result unusable_loader(const std::string& error) {
  const bool is_absent = error.starts_with("libOpenCL") && text::contains(error, "No such file");
  auto result = loader_check("").failed(
      {is_absent ? "no ICD loader is installed, so no OpenCL program can start: " + error
                 : "the ICD loader cannot be opened, so no OpenCL program can start: " + error,
       how_to_get_a_loader()});
  result.step = "load";
  result.observed = error;
  return result;
}

void ask_loader(const SurveySettings& settings, LoaderFacts& facts) {
  const os::TemporaryFolder nothing;
  WorkerProcess worker({.loader = settings.loader,
                        .environment = {{"OCL_ICD_VENDORS", nothing.path() + "/"},
                                        {"OPENCL_LAYER_PATH", nothing.path()},
                                        {"OCL_ICD_FILENAMES", std::nullopt},
                                        {"OPENCL_LAYERS", std::nullopt}},
                        .timeout = settings.timeout});
  if (!worker.loaded().loader_error.empty()) {
    facts.failure = unusable_loader(worker.loaded().loader_error);
    return;
  }
  facts.path = worker.loaded().loader_path;
  static_cast<LoaderHabits&>(facts) = habits_of(facts.path);
  // Whatever else it reads, a loader on Windows also loads the drivers in the registry.
  if (os::is_windows) std::erase(facts.variables, "OCL_ICD_VENDORS");
  // The question would start drivers that cannot be hidden, and their crash would seem the
  // loader's.
  if (!facts.takes_icd_files()) return;
  worker.send(Identify{});
  static_cast<LoaderIdentity&>(facts) = std::get<LoaderIdentity>(worker.receive());
}

text::Strings layer_files(const LoaderFacts& loader) {
  if (!loader.honours("OPENCL_LAYER_PATH")) return {};
  const auto chosen = variable("OPENCL_LAYER_PATH");
  auto files = os::unsorted_entries(chosen.empty() ? loader.layers_folder : chosen);
  std::erase_if(files, [](const std::string& file) { return !file.ends_with(".lay"); });
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<os::Registration> registered_layers(const LoaderFacts& loader) {
  if (!loader.honours("OPENCL_LAYERS")) return {};
  return os::layer_registrations();
}

}  // namespace

LoaderHabits habits_in(std::string_view loader_file) {
  LoaderHabits habits{.vendors_folder = folder_ending_in(loader_file, "/vendors"),
                      .layers_folder = folder_ending_in(loader_file, "/layers")};
  for (const std::string name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH",
                                 "OPENCL_LAYERS", "OPENCL_LAYER_PATH"}) {
    if (text::contains(loader_file, name + '\0')) habits.variables.push_back(name);
  }
  if (habits.vendors_folder.empty() && habits.honours("OCL_ICD_VENDORS")) {
    habits.vendors_folder = system_vendors_folder;
  }
  const std::array<std::pair<std::string, Version>, 6> newcomers{
      {{"clCreateSubBuffer", {1, 1}},
       {"clCreateImage", {1, 2}},
       {"clCreateCommandQueueWithProperties", {2, 0}},
       {"clCreateProgramWithIL", {2, 1}},
       {"clSetProgramSpecializationConstant", {2, 2}},
       {"clCreateBufferWithProperties", {3, 0}}}};
  for (const auto& [function, since] : newcomers) {
    if (!text::contains(loader_file, "clGetPlatformIDs") ||
        text::contains(loader_file, function + '\0'))
      continue;
    habits.absent_function = function;
    habits.absent_since = since;
    break;
  }
  return habits;
}

LoaderHabits habits_of(const std::string& loader_path) {
  return habits_in(os::peek(loader_path, largest_loader));
}

LoaderFacts identify_loader(const SurveySettings& settings) {
  LoaderFacts facts;
  if (settings.loader == no_loader) {
    if (settings.icds.empty()) throw InputError("--loader none needs --icd, to name the drivers");
    facts.path = no_loader;
    return facts;
  }
  try {
    ask_loader(settings, facts);
  } catch (const Death& death) {
    const auto evidence = result_of(death.seen);
    facts.failure =
        loader_check(settings.loader)
            .failed({"with nothing but the ICD loader in it, " +
                         text::replace_all(evidence.summary, "the driver", "the worker"),
                     "Reinstall the loader, or name another with --loader."},
                    evidence);
    return facts;
  }
  if (facts.failure && !settings.loader.empty()) {
    throw InputError("--loader " + settings.loader + " cannot be used: " + facts.failure->observed);
  }
  return facts;
}

text::Strings active_layers(const LoaderFacts& loader) {
  auto layers = loader.honours("OPENCL_LAYERS") ? paths_in("OPENCL_LAYERS") : text::Strings();
  for (const auto& file : layer_files(loader)) layers.push_back(parse_icd(os::peek(file)).library);
  for (const auto& entry : registered_layers(loader)) layers.push_back(entry.library);
  return layers;
}

Result check_loader(const LoaderFacts& loader) {
  if (loader.failure) return *loader.failure;
  const auto check = loader_check(loader.path);
  if (loader.path == no_loader) return check.skipped("clprobe calls the drivers itself");
  if (!loader.takes_icd_files()) return check.passed("it chooses its own drivers");
  const auto name = loader.is_ocl_icd() ? "ocl-icd" : loader.name;
  return check.passed(text::format("{} reads {} and honours {}",
                                   name.empty() ? "it" : name + " " + loader.version,
                                   loader.vendors_folder, text::join(loader.variables, ", ")));
}

Result check_layers(const LoaderFacts& loader) {
  const Check check{"setup.layers", "applications talk to drivers directly"};
  const bool has_variable = !paths_in("OPENCL_LAYERS").empty();
  if (has_variable && !loader.honours("OPENCL_LAYERS")) {
    return check.failed({"OPENCL_LAYERS is set, but this loader ignores it",
                         "Use a loader that has layers, such as ocl-icd 2.3, or:\n" +
                             command_to_unset("OPENCL_LAYERS"),
                         Severity::note});
  }
  auto layers = active_layers(loader);
  if (layers.empty()) return check.passed("no layer is active");
  for (auto& layer : layers) {
    if (text::contains(layer, "/") && !os::exists(layer)) layer += " (which does not exist)";
  }
  std::string advice = "To see the drivers without them:";
  if (has_variable) advice += "\n" + command_to_unset("OPENCL_LAYERS");
  for (const auto& file : layer_files(loader)) advice += "\n" + command_to_disable(file);
  for (const auto& entry : registered_layers(loader)) advice += "\n" + command_to_unregister(entry);
  return check.failed({"every call passes through layers, which may change what it does: " +
                           text::join(layers, ", "),
                       advice, Severity::note});
}

}  // namespace clprobe
