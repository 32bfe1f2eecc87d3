#include "setup/environment.hpp"

#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "text/unicode.hpp"

namespace clprobe {

std::string variable(const std::string& name) {
  return os::environment_variable(name).value_or("");
}

text::Strings paths_in(const std::string& name) {
  const auto value = variable(name);
  text::Strings paths;
  for (const auto path : text::split(value, os::is_windows ? ';' : ':')) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

std::string shown_variable(const std::string& name) {
  constexpr std::size_t longest_value = 2000;
  const auto value = variable(name);
  text::Strings items;
  for (const auto item : text::split(value, ',')) {
    const bool is_uuid = text::contains(item, "GPU-") || text::contains(item, "MIG-");
    items.emplace_back(is_uuid && name.ends_with("_DEVICES") ? "<uuid>" : item);
  }
  return text::valid_utf8(text::shortened(text::join(items, ","), longest_value));
}

text::Strings files_on_path(const std::string& name) {
  text::Strings files;
  for (auto& path : paths_in("PATH")) {
    if (os::is_plain_file(path.append("/").append(name))) files.push_back(std::move(path));
  }
  return files;
}

}  // namespace clprobe
