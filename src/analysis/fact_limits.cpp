#include "analysis/fact_limits.hpp"

#include <algorithm>
#include <map>

#include "text/strings.hpp"

namespace clprobe {
namespace {

// Globs of the ids of the probes that test what the fact is about.
text::Strings probes_about(const std::string& fact) {
  static const std::map<std::string, const char*> table{
      {"max_group_size", "workgroup.size.* workgroup.shape.* workgroup.trivial-kernel-limit"},
      {"max_group_size_with_barrier", "barrier.size.* workgroup.trivial-kernel-limit"},
      {"local_memory_bytes", "limits.local.* limits.local-pieces"},
      {"atomics32", "atomics.*"},
      {"atomics64", "atomics.*-64 extensions.use.int64-*-atomics"},
      {"float_atomic_add", "atomics.float-add*.float-*"},
      {"fp16", "*.half *.half.* atomics.*.half-* extensions.use.fp16*"},
      {"fp64", "*.double *.double.* atomics.*.double-* extensions.use.fp64*"},
      {"images", "images.* extensions.use.*image*"},
      {"printf", "printf.*"},
      {"subgroups", "subgroups.* extensions.use.*subgroup*"},
      {"denormals", "math.denormals math.denormals.*"},
      {"default_c_version", "build.std.default"},
      {"include_path_quoting", "build.include.quoted build.include.space"}};
  constexpr std::string_view error_prefix = "ulp_";
  if (fact.starts_with(error_prefix)) {
    const auto id = "math." + fact.substr(error_prefix.size());
    return {id, id + ".sweep"};
  }
  const auto row = table.find(fact);
  return text::words(row == table.end() ? "" : row->second);
}

// What those globs catch, although it is another matter.
text::Strings probes_beside(const std::string& fact) {
  if (fact == "atomics32") return {"*-64", "atomics.float*"};
  if (fact == "subgroups") return {"subgroups.work-group*"};
  if (fact == "fp16") return {"images.*"};
  if (fact == "denormals" || fact.starts_with("ulp_")) return {"*.double*", "*.half"};
  return {};
}

}  // namespace

bool bears_on(const std::string& id, const std::string& fact) {
  return text::matches_any(probes_about(fact), id) && !text::matches_any(probes_beside(fact), id);
}

void limit_facts(DeviceReport& device) {
  for (const auto& [fact, value] : device.facts) {
    if (value == Value(false)) continue;
    const auto is_about_it = [&device, &name = fact](const std::string& id) {
      return bears_on(id, name) && device.result(id)->severity > Severity::note;
    };
    for (const auto& oddity : device.oddities) {
      if (std::any_of(oddity.probes.begin(), oddity.probes.end(), is_about_it))
        device.facts_limited_by[fact].push_back(oddity.id);
    }
  }
  std::erase_if(device.facts, [](const auto& fact) { return fact.second.is_null(); });
}

}  // namespace clprobe
