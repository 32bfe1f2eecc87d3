#include "experiment/oclgrind.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "setup/environment.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

// No package registers its ICD.
std::string installed_library() {
  for (const auto& program : files_on_path("oclgrind")) {
    const auto prefix = os::folder_of(os::folder_of(os::real_path(program)));
    for (const auto* below : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      auto library = text::format("{}/{}/liboclgrind-rt-icd.so", prefix, below);
      if (os::is_plain_file(library)) return library;
    }
  }
  return "";
}

struct Message {
  const char* mark;
  Sign::Kind kind;
  bool is_store = false;
};
constexpr std::array<Message, 12> messages{{
    {"Write-write data race", Sign::Kind::conflict, true},
    {"data race at", Sign::Kind::conflict},
    {"Invalid write to read-only", Sign::Kind::store_to_read_only},
    {"Invalid read from write-only", Sign::Kind::load_from_write_only},
    {"Invalid read of", Sign::Kind::invalid_access},
    {"Invalid write of", Sign::Kind::invalid_access, true},
    {"exceeds static array size", Sign::Kind::past_inner_array},
    {"not aligned", Sign::Kind::misaligned},
    {"naligned address", Sign::Kind::misaligned},
    {"divergence detected", Sign::Kind::divergence},
    {"without waiting for events", Sign::Kind::missing_wait},
    {"ninitialized", Sign::Kind::unwritten_private},
}};

// From "At line 5 (column 3) of input.cl:", and the line that follows.
std::vector<Place> places_in(const std::vector<std::string_view>& lines) {
  std::vector<Place> places;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto words = text::words(lines[i]);
    if (words.size() < 7 || words[0] != "At" || words[1] != "line") continue;
    const auto file = os::file_name(words.back().substr(0, words.back().size() - 1));
    const auto numbers = text::numbers_in(words[2]);
    const Place place{file == "input.cl" ? "" : file, numbers.empty() ? 0 : numbers.front()};
    if (place.line > 0 && std::count(places.begin(), places.end(), place) == 0)
      places.push_back(place);
  }
  return places;
}

// It checks a sampler's reads as if they were the kernel's. A plain read beside an atomic is the
// usual start of a compare-and-exchange, and a last member of one element stands for any number.
bool is_false_alarm(Sign::Kind kind, std::string_view message) {
  const auto lines = text::lines(message);
  const auto calls = [&](const char* function) {
    return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
      return text::glob_matches(text::format("* call *@_Z*{}*", function), line);
    });
  };
  return calls("_image") || text::contains(message, "array size (1)") ||
         text::contains(message, "array size (0)") ||
         (kind == Sign::Kind::conflict && calls("atom"));
}

}  // namespace

std::optional<Device> find_oclgrind(const std::vector<Device>& devices, SurveySettings settings) {
  auto found = devices;
  std::erase_if(found, [](const Device& device) { return device.maker != oclgrind_name; });
  settings.icds = {installed_library()};
  settings.effort = Effort::least;
  if (found.empty() && !settings.icds.front().empty()) found = devices_in(survey_machine(settings));
  if (found.empty()) return std::nullopt;
  return Device{found.front().target, oclgrind_name, oclgrind_name};
}

Target set_up_for(Build::Inspection inspection, Target target) {
  using enum Build::Inspection;
  // Its own limits are below those of real devices.
  constexpr std::uint64_t group = 8192;
  constexpr std::uint64_t local = std::uint64_t{4} << 20U;
  constexpr std::uint64_t global = std::uint64_t{1} << 30U;
  const auto flag = [](bool is_set) { return is_set ? "1" : "0"; };
  auto& setup = target.setup;
  setup.environment.insert(
      setup.environment.end(),
      {{"OCLGRIND_DATA_RACES",
        flag(inspection == whole || inspection == some_groups || inspection == equal_stores)},
       {"OCLGRIND_UNIFORM_WRITES", flag(inspection == equal_stores)},
       {"OCLGRIND_QUICK", flag(inspection != whole)},
       {"OCLGRIND_UNINITIALIZED", flag(inspection == uninitialised)},
       {"OCLGRIND_MAX_ERRORS", inspection == equal_stores ? "300" : "3"},
       {"OCLGRIND_MAX_WGSIZE", std::to_string(group)},
       {"OCLGRIND_LOCAL_MEM_SIZE", std::to_string(local)},
       {"OCLGRIND_GLOBAL_MEM_SIZE", std::to_string(global)}});
  // Its budget: by default 5 s for some groups, and 10 s for all.
  setup.timeout /= inspection == whole ? 2 : 4;
  auto& claims = target.open.device.info;
  claims["CL_DEVICE_MAX_WORK_GROUP_SIZE"] = group;
  claims["CL_DEVICE_MAX_WORK_ITEM_SIZES"] = {group, group, group};
  claims["CL_DEVICE_LOCAL_MEM_SIZE"] = local;
  claims["CL_DEVICE_MAX_MEM_ALLOC_SIZE"] = global;
  return target;
}

bool has_fallen_silent(std::string_view output) {
  return text::contains(output, "suppressing further errors");
}

Complaints complaints_in(std::string_view output) {
  Complaints complaints;
  complaints.was_abandoned =
      text::contains(output, "FATAL ERROR") || text::contains(output, "Unsupported");
  const auto lines = text::lines(output);
  const auto is_heading = [](std::string_view line) {
    return !line.empty() && !line.starts_with('\t') && !line.starts_with(' ');
  };
  for (auto start = lines.begin(); start != lines.end();) {
    const auto end = std::find_if(start + 1, lines.end(), is_heading);
    const std::vector block(start, end);
    const auto whole = text::join({start, end}, "\n");
    start = end;
    const auto known = std::find_if(messages.begin(), messages.end(), [&](const Message& message) {
      return text::contains(block.front(), message.mark);
    });
    // The rest is what the kernel has printed.
    if (!text::contains(whole, "Kernel: ")) continue;
    if (known == messages.end() || is_false_alarm(known->kind, whole)) {
      complaints.has_others = true;
      continue;
    }
    complaints.signs.push_back({.kind = known->kind,
                                .places = places_in(block),
                                .is_store = known->is_store,
                                .is_local = text::contains(block.front(), "local memory")});
  }
  return complaints;
}

}  // namespace clprobe::experiment
