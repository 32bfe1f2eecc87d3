#include "analysis/file_ids.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "text/paths.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

constexpr std::string_view file_area = "file.";

// "add" for "file.add.first-test", and "" for the id of a built-in probe.
std::string stem_of(const std::string& id) {
  if (!id.starts_with(file_area)) return "";
  return id.substr(file_area.size(), id.find('.', file_area.size()) - file_area.size());
}

// Release 0.1.0 saved neither.
struct KnownFile {
  std::string key;
  std::string name;

  bool operator==(const KnownFile&) const = default;
};
using Files = std::map<std::string, KnownFile>;  // by stem

Files files_of(const DeviceReport& device) {
  Files files;
  for (const auto& result : device.results) {
    auto& file = files[stem_of(result.id)];
    if (file.key.empty()) file = {key_of_file(result), std::string(text::path_tail(result.file))};
  }
  files.erase("");
  return files;
}

// Whether a file of this name could have had the stem: with a folder before, or a number after.
bool could_be(const std::string& stem, const std::string& name) {
  const auto unnumbered = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
  return ("-" + stem).ends_with("-" + name) || ("-" + unnumbered).ends_with("-" + name + "-");
}

// The stem that the file had before, or "" if it is new.
std::string earlier_stem(const std::string& stem, const KnownFile& now, const Files& before,
                         const Files& after) {
  Files unclaimed;
  for (const auto& [old_stem, old] : before) {
    const auto is_it = [&wanted = old](const auto& file) { return file.second == wanted; };
    if (!now.key.empty() && old == now) return old_stem;
    if (old.key.empty() || std::none_of(after.begin(), after.end(), is_it))
      unclaimed[old_stem] = old;
  }
  if (unclaimed.contains(stem)) return stem;
  // Without keys, each file that may be the old one is held to it.
  const auto name = text::id_piece(now.name.substr(0, now.name.rfind('.')));
  for (const auto& file : unclaimed) {
    const bool has_moved_on = stem != name || !after.contains(file.first);
    if (!name.empty() && has_moved_on && could_be(file.first, name)) return file.first;
  }
  return "";
}

}  // namespace

std::string key_of_file(const Result& result) {
  if (!result.file_key.empty() || result.file.empty()) return result.file_key;
  // It only has to tell files of one name apart.
  constexpr std::size_t digits = 4;
  const auto hash = text::stable_hash(result.file);
  return hash.substr(hash.size() - digits);
}

DeviceReport with_later_file_ids(DeviceReport before, const DeviceReport& after) {
  const auto old_files = files_of(before);
  const auto files = files_of(after);
  std::multimap<std::string, std::string> later_stems;
  for (const auto& [stem, file] : files)
    later_stems.emplace(earlier_stem(stem, file, old_files, files), stem);
  later_stems.erase("");

  for (auto& result : std::exchange(before.results, {})) {
    const auto stem = stem_of(result.id);
    const auto [first, last] = later_stems.equal_range(stem);
    if (first == last && !files.contains(stem)) before.results.push_back(result);
    for (auto later = first; later != last; ++later) {
      auto& renamed = before.results.emplace_back(result);
      for (auto* id : {&renamed.id, &renamed.blocked_by}) {
        if (stem_of(*id) == stem) id->replace(file_area.size(), stem.size(), later->second);
      }
    }
  }
  return before;
}

}  // namespace clprobe
