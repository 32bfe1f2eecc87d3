#include "opencl/claims.hpp"

#include <algorithm>
#include <cctype>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

[[noreturn]] void missing(std::string_view property) {
  throw ClaimMissing(text::format("the driver gave no answer to {}", property));
}

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

// One field of a name-and-version entry, or the entry itself if it is a plain name.
std::string field_of(const Value& entry, std::string_view field) {
  const auto* fields = entry.as<Fields>();
  const auto* value = fields != nullptr ? fields->find(field) : &entry;
  return value != nullptr ? to_text(*value) : "";
}

}  // namespace

Version parse_version(std::string_view text) {
  for (std::size_t i = 0; i + 2 < text.size(); ++i) {
    if (is_digit(text[i]) && text[i + 1] == '.' && is_digit(text[i + 2])) {
      return version(text[i] - '0', text[i + 2] - '0');
    }
  }
  return 0;
}

std::string version_text(Version number) {
  return text::format("{}.{}", number / 100, number / 10 % 10);
}

std::uint64_t Claims::number(std::string_view property) const {
  const auto* value = find(property);
  if (value == nullptr || value->as<std::uint64_t>() == nullptr) missing(property);
  return *value->as<std::uint64_t>();
}

std::vector<std::uint64_t> Claims::numbers(std::string_view property) const {
  const auto* value = find(property);
  if (value == nullptr || value->as<Value::List>() == nullptr) missing(property);
  std::vector<std::uint64_t> result;
  for (const auto& item : *value->as<Value::List>()) {
    if (const auto* number = item.as<std::uint64_t>()) result.push_back(*number);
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

bool Claims::lists(std::string_view property, std::string_view name) const {
  const auto* value = find(property);
  if (value == nullptr) return false;
  if (const auto* words = value->as<std::string>()) return text::contains_word(*words, name);
  const auto* list = value->as<Value::List>();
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

bool Claims::is_embedded() const { return lists("CL_DEVICE_PROFILE", "EMBEDDED_PROFILE"); }

bool Claims::has_int64() const {
  return !is_embedded() || has_extension("cles_khr_int64") || has_feature("__opencl_c_int64");
}

bool Claims::has_fp64() const { return has_extension("cl_khr_fp64"); }

std::vector<Version> Claims::c_versions() const {
  std::vector<Version> versions;
  const auto* all = find("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
  if (all != nullptr && all->as<Value::List>() != nullptr) {
    for (const auto& entry : *all->as<Value::List>()) {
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
