#include "opencl/claims.hpp"

#include <algorithm>
#include <regex>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

[[noreturn]] void missing(std::string_view property) {
  throw ClaimMissing(text::format("the driver gave no answer to {}", property));
}

// One field of a name-and-version entry, or the entry itself if it is a plain name.
std::string field_of(const Value& entry, const char* name) {
  return to_text(entry.is_object() ? entry.value(name, Value()) : entry);
}

}  // namespace

Version parse_version(std::string_view text) {
  static const std::regex pattern(R"((\d{1,6})\.(\d{1,6}))");
  std::match_results<std::string_view::const_iterator> found;
  if (!std::regex_search(text.begin(), text.end(), found, pattern)) return {};
  return {std::stoi(found[1]), std::stoi(found[2])};
}

std::string version_text(Version number) {
  return text::format("{}.{}", number.major, number.minor);
}

std::uint64_t Claims::number(std::string_view property) const {
  const auto* value = held<std::uint64_t>(find(property));
  if (value == nullptr) missing(property);
  return *value;
}

std::vector<std::uint64_t> Claims::numbers(std::string_view property) const {
  const auto* list = held<Values>(find(property));
  if (list == nullptr) missing(property);
  std::vector<std::uint64_t> result;
  for (const auto& item : *list) {
    if (const auto* number = held<std::uint64_t>(&item)) result.push_back(*number);
  }
  return result;
}

std::string Claims::text(std::string_view property) const {
  const auto* value = find(property);
  return value != nullptr ? to_text(*value) : "";
}

bool Claims::is_true(std::string_view property) const {
  const auto* value = find(property);
  return value != nullptr && *value == Value(true);
}

bool Claims::allows(std::string_view limit, std::uint64_t amount) const {
  const auto* most = held<std::uint64_t>(find(limit));
  return most == nullptr || amount <= *most;
}

bool Claims::lists(std::string_view property, std::string_view name) const {
  const auto* value = find(property);
  if (value == nullptr) return false;
  if (const auto* words = held<std::string>(value)) return text::contains_word(*words, name);
  const auto* list = held<Values>(value);
  return list != nullptr && std::any_of(list->begin(), list->end(), [&](const Value& entry) {
           return field_of(entry, "name") == name;
         });
}

Version Claims::api_version() const {
  const auto stated = text("CL_DEVICE_VERSION") + text("CL_PLATFORM_VERSION");
  return std::max(parse_version(stated), version(1, 0));
}

bool Claims::has_extension(std::string_view name) const {
  return lists("CL_DEVICE_EXTENSIONS", name) || lists("CL_PLATFORM_EXTENSIONS", name);
}

bool Claims::has_feature(std::string_view name) const {
  return lists("CL_DEVICE_OPENCL_C_FEATURES", name);
}

bool Claims::is_gpu() const {
  return lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU") &&
         !lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU");
}

bool Claims::is_embedded() const { return lists("CL_DEVICE_PROFILE", "EMBEDDED_PROFILE"); }

bool Claims::has_int64() const {
  return !is_embedded() || has_extension("cles_khr_int64") || has_feature("__opencl_c_int64");
}

bool Claims::has_fp64() const { return has_extension("cl_khr_fp64"); }

std::vector<Version> Claims::c_versions() const {
  std::vector<Version> versions;
  if (const auto* all = held<Values>(find("CL_DEVICE_OPENCL_C_ALL_VERSIONS"))) {
    for (const auto& entry : *all) {
      versions.push_back(parse_version(field_of(entry, "version")));
    }
  }
  if (versions.empty()) {
    const auto newest = std::max(parse_version(text("CL_DEVICE_OPENCL_C_VERSION")), version(1, 0));
    for (const Version known : {100, 110, 120, 200}) {
      if (known <= newest) versions.push_back(known);
    }
  }
  std::sort(versions.begin(), versions.end());
  return versions;
}

std::string Claims::newest_standard() const {
  const auto newest = c_versions().back();
  return newest >= version(2, 0) ? "-cl-std=CL" + version_text(newest) : "";
}

}  // namespace clprobe
