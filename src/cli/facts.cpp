#include "cli/facts.hpp"

#include <array>

#include "analysis/fact_limits.hpp"

namespace clprobe {
namespace {

struct FactMeaning {
  const char* names;  // globs
  const char* meaning;
};

constexpr std::array fact_meanings{
    FactMeaning{"max_group_size",
                "The largest one-dimensional work-group that launched and gave the right result."},
    FactMeaning{"max_group_size_with_barrier",
                "The largest one-dimensional work-group in which a kernel with a barrier gave the "
                "right result."},
    FactMeaning{"group_sizes_ok barrier_group_sizes_ok",
                "The group sizes that were tried and worked: a sample, or every one with --deep."},
    FactMeaning{
        "group_sizes_failed barrier_group_sizes_failed",
        "The group sizes within the kernel's limit that were refused or gave a wrong result."},
    FactMeaning{"local_memory_bytes", "The most local memory that a kernel could use."},
    FactMeaning{"simd_width",
                "The preferred multiple of a kernel's group size, as the driver gives it."},
    FactMeaning{"atomics32 atomics64 fp16 fp64 images printf subgroups",
                "Whether the device claims this feature, and its plainest uses work."},
    FactMeaning{"denormals", "Whether float arithmetic keeps denormals, and the device claims so."},
    FactMeaning{"float_atomic_add",
                "The best way to add to a float atomically that works: native, compare-exchange, "
                "exchange or none."},
    FactMeaning{"default_c_version", "The version of OpenCL C that a build without -cl-std gets."},
    FactMeaning{
        "include_path_quoting",
        "How -I takes a path with a space: double-quotes, single-quotes, backslash or none."},
    FactMeaning{"ulp_*",
                "The largest error of this float function on the scalars tried, in units in the "
                "last place."},
};

}  // namespace

std::optional<Document> describe_fact(const std::string& name, const Catalog& catalog) {
  for (const auto& [names, meaning] : fact_meanings) {
    if (!text::matches_any(text::words(names), name)) continue;
    text::Strings ids;
    for (const auto& probe : catalog.probes()) {
      if (bears_on(probe.id, name)) ids.push_back(probe.id);
    }
    if (ids.empty() && name.starts_with("ulp_")) break;
    return Document{{"fact", name}, {"meaning", meaning}, {"probes", ids}};
  }
  return std::nullopt;
}

}  // namespace clprobe
