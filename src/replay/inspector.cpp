#include "replay/inspector.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "os/system.hpp"
#include "text/format.hpp"

namespace clprobe::replay {
namespace {

// No package registers its ICD.
std::string installed_library() {
  const auto path = os::environment_variable("PATH").value_or("");
  for (const auto folder : text::split(path, ':')) {
    const auto program = text::format("{}/oclgrind", folder);
    if (!os::is_plain_file(program)) continue;
    const auto prefix = os::folder_of(os::folder_of(os::real_path(program)));
    for (const auto* below : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      auto library = text::format("{}/{}/liboclgrind-rt-icd.so", prefix, below);
      if (os::is_plain_file(library)) return library;
    }
  }
  return "";
}

// Its own limits are below those of real devices.
Witness set_up_to_inspect(Witness witness) {
  constexpr std::uint64_t group = 8192;
  constexpr std::uint64_t local = std::uint64_t{4} << 20U;
  constexpr std::uint64_t global = std::uint64_t{1} << 30U;
  auto& target = witness.target;
  target.setup.environment.insert(target.setup.environment.end(),
                                  {{"OCLGRIND_DATA_RACES", "1"},
                                   {"OCLGRIND_MAX_ERRORS", "1"},
                                   {"OCLGRIND_MAX_WGSIZE", std::to_string(group)},
                                   {"OCLGRIND_LOCAL_MEM_SIZE", std::to_string(local)},
                                   {"OCLGRIND_GLOBAL_MEM_SIZE", std::to_string(global)}});
  auto& claims = target.open.device.info;
  claims["CL_DEVICE_MAX_WORK_GROUP_SIZE"] = group;
  claims["CL_DEVICE_MAX_WORK_ITEM_SIZES"] = {group, group, group};
  claims["CL_DEVICE_LOCAL_MEM_SIZE"] = local;
  claims["CL_DEVICE_MAX_MEM_ALLOC_SIZE"] = global;
  return witness;
}

// From "At line 5 (column 3) of input.cl:".
std::string lines_in(std::string_view complaint) {
  text::Strings places;
  for (const auto line : text::lines(complaint)) {
    const auto words = text::words(line);
    if (words.size() < 7 || words[0] != "At" || words[1] != "line") continue;
    const auto file = os::file_name(words.back().substr(0, words.back().size() - 1));
    const auto place = "line " + words[2] + (file == "input.cl" ? "" : " of " + file);
    if (!text::has(places, place)) places.push_back(place);
  }
  return places.empty() ? "" : ", at " + text::listed(places);
}

}  // namespace

std::optional<Witness> find_inspector(const std::vector<Witness>& devices,
                                      SurveySettings settings) {
  for (const auto& device : devices) {
    if (device.maker == "Oclgrind") return set_up_to_inspect(device);
  }
  settings.icds = {installed_library()};
  settings.effort = Effort::least;
  if (settings.icds.front().empty()) return std::nullopt;
  const auto found = witnesses_in(survey_machine(settings));
  if (found.empty()) return std::nullopt;
  return set_up_to_inspect(found.front());
}

std::optional<Complained> mistake_in(std::string_view output) {
  for (const auto& [mark, words] :
       {std::pair{"data race at local", "a data race in local memory"},
        {"data race at", "a data race in global memory"},
        {"Invalid read", "a read out of bounds"},
        {"Invalid write", "a write out of bounds"},
        {"is not aligned", "an access that is not aligned"},
        {"divergence detected", "a barrier that only some work-items reach"},
        {"ninitialized value", "a use of an uninitialised value"}}) {
    if (const auto at = output.find(mark); at != output.npos)
      return Complained{words + lines_in(output.substr(at)), text::contains(mark, "race")};
  }
  return std::nullopt;
}

}  // namespace clprobe::replay
