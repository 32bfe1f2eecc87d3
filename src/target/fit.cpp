#include "target/fit.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "launch/building.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

using launch::TestArgument;

std::uint64_t items_in(const std::vector<std::size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies<>());
}

class Limits {
 public:
  explicit Limits(const Claims& claims) : claims_(claims) {}

  void check(const KernelResources& kernel) {
    check_local_memory(kernel.name, kernel.local_bytes);
    check_group(kernel.name + " requires", kernel.required_group, kernel);
  }

  void check(const launch::Launch& test, const KernelResources& kernel) {
    auto local_bytes = kernel.local_bytes;
    for (const auto& argument : test.arguments) {
      if (argument.is_local()) local_bytes += argument.size();
    }
    check_local_memory(test.kernel, local_bytes);
    if (kernel.required_group.empty())
      check_group(test.kernel + " is launched in", test.local, kernel);
  }

  text::Strings broken;

 private:
  std::optional<std::uint64_t> claimed(const char* property) const {
    const auto* number = held<std::uint64_t>(claims_.find(property));
    return number != nullptr ? std::optional(*number) : std::nullopt;
  }

  bool is_within(std::uint64_t amount, std::optional<std::uint64_t> limit,
                 const std::string& need) {
    if (!limit || amount <= *limit) return true;
    auto phrase = text::format("{}, and the limit is {}", need, *limit);
    if (!text::has(broken, phrase)) broken.push_back(std::move(phrase));
    return false;
  }

  void check_local_memory(const std::string& kernel, std::uint64_t bytes) {
    is_within(bytes, claimed("CL_DEVICE_LOCAL_MEM_SIZE"),
              text::format("{} needs {} bytes of local memory", kernel, bytes));
  }

  void check_group(const std::string& start, const std::vector<std::size_t>& sizes,
                   const KernelResources& kernel) {
    if (sizes.empty()) return;
    is_within(items_in(sizes),
              kernel.group_limit ? kernel.group_limit : claimed("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
              text::format("{} groups of {} items", start, items_in(sizes)));
  }

  const Claims& claims_;
};

}  // namespace

std::string why_not_meant(const launch::TestProgram& file, const Claims& claims) {
  if (!file.required.device_pattern.empty() || !file.required.platform_pattern.empty())
    return "the file is only for devices of a certain name";
  if (file.program.is_binary && !file.program.is_spirv) return "the file is one driver's binary";
  return unmet_need(launch::needs_of(file.required), claims);
}

text::Strings broken_limits(const launch::TestFile& file, const Claims& claims,
                            const std::vector<KernelResources>& kernels) {
  Limits limits(claims);
  for (const auto& kernel : kernels) limits.check(kernel);
  for (const auto& test : file.tests) {
    const auto kernel = std::find_if(kernels.begin(), kernels.end(),
                                     [&](const auto& one) { return one.name == test.kernel; });
    limits.check(test, kernel != kernels.end() ? *kernel : KernelResources());
  }
  return std::move(limits.broken);
}

Result misfit(const text::Strings& phrases) {
  return {.outcome = Outcome::odd,
          .severity = Severity::hazard,
          .impact = Impact::everyday,
          .summary = text::join(phrases, "; "),
          .advice = "Have the program ask the device, and choose its sizes and its code by that."};
}

}  // namespace clprobe::target
