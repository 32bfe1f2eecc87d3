#include "target/fit.hpp"

#include <algorithm>
#include <array>

#include "launch/building.hpp"
#include "model/other_gpus.hpp"
#include "probe/launch.hpp"
#include "target/features.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

using launch::TestArgument;

class Limits {
 public:
  Limits(const launch::TestProgram& file, const Claims& claims) : file_(file), claims_(claims) {}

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
    if (kernel.required_group.empty()) {
      check_group(test.kernel + " is launched in", test.local, kernel);
    } else if (!test.local.empty() &&
               Extent(test.local).items() != Extent(kernel.required_group).items()) {
      add(text::format("{} is launched in groups of {} items, and requires {}", test.kernel,
                       Extent(test.local).items(), Extent(kernel.required_group).items()));
    }
    check_range(test);
    check_arguments(test);
  }

  void add(const std::string& phrase) {
    if (!text::has(broken, phrase)) broken.push_back(phrase);
  }

  text::Strings broken;

 private:
  std::optional<std::uint64_t> claimed(const char* property) const {
    const auto* number = held<std::uint64_t>(claims_.find(property));
    return number != nullptr ? std::optional(*number) : std::nullopt;
  }

  void require_within(std::uint64_t amount, std::optional<std::uint64_t> limit,
                      const std::string& need) {
    if (limit.value_or(0) > 0 && amount > *limit)
      add(text::format("{}, and the limit is {}", need, *limit));
  }

  void check_local_memory(const std::string& kernel, std::uint64_t bytes) {
    require_within(bytes, claimed("CL_DEVICE_LOCAL_MEM_SIZE"),
                   text::format("{} needs {} bytes of local memory", kernel, bytes));
  }

  void check_group(const std::string& start, const std::vector<std::size_t>& sizes,
                   const KernelResources& kernel) {
    if (sizes.empty()) return;
    require_within(
        Extent(sizes).items(),
        kernel.group_limit ? kernel.group_limit : claimed("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
        text::format("{} groups of {} items", start, Extent(sizes).items()));
  }

  void check_range(const launch::Launch& test) {
    const auto* limits = held<Values>(claims_.find("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
    for (std::size_t i = 0; i < test.local.size(); ++i) {
      const auto size = test.local[i];
      if (limits != nullptr && i < limits->size() && (*limits)[i].is_number_unsigned()) {
        require_within(size, (*limits)[i].get<std::uint64_t>(),
                       text::format("{} has groups of {} in dimension {}", test.kernel, size, i));
      }
      const auto* uneven = held<bool>(claims_.find("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"));
      if (size > 0 && test.global.at(i) % size != 0 &&
          (claims_.api_version() < version(2, 0) || (uneven != nullptr && !*uneven)))
        add(test.kernel + " has groups that do not divide its range, and the device takes none");
    }
  }

  void check_image(const std::string& name, const launch::ImageLayout& image) {
    if (claims_.find("CL_DEVICE_IMAGE_SUPPORT") != nullptr &&
        !claims_.is_true("CL_DEVICE_IMAGE_SUPPORT"))
      return add(name + " is an image, and the device has none");
    const auto type = image.type.value;
    const bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    const auto* layers = "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE";
    const std::array properties{type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                    ? "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"
                                : is_3d ? "CL_DEVICE_IMAGE3D_MAX_WIDTH"
                                        : "CL_DEVICE_IMAGE2D_MAX_WIDTH",
                                type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? layers
                                : is_3d                             ? "CL_DEVICE_IMAGE3D_MAX_HEIGHT"
                                        : "CL_DEVICE_IMAGE2D_MAX_HEIGHT",
                                is_3d ? "CL_DEVICE_IMAGE3D_MAX_DEPTH" : layers};
    for (std::size_t i = 0; i < properties.size(); ++i) {
      const auto size = image.region.at(i);
      if (size == 1) continue;
      require_within(size, claimed(properties.at(i)),
                     text::format("{} has {} pixels in dimension {}", name, size, i));
    }
  }

  // A report that has no answer rules nothing out.
  bool lacks_shared_memory() const {
    return claims_.find("CL_DEVICE_SVM_CAPABILITIES") != nullptr
               ? !launch::has_shared_memory(claims_)
               : claims_.api_version() < version(2, 0);
  }

  void check_arguments(const launch::Launch& test) {
    const auto constant_limit = claimed("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
    std::uint64_t value_bytes = 0;
    for (const auto& argument : test.arguments) {
      const auto name = text::format("argument {} of {}", argument.index, test.kernel);
      if (argument.kind == TestArgument::Kind::value) value_bytes += argument.size();
      if (argument.offset > 0 && argument.reach == 0 && lacks_shared_memory())
        add(name + " points into shared memory, and the device has none");
      if (argument.kind == TestArgument::Kind::image) check_image(name, argument.image);
      if (!argument.has_own_memory()) continue;
      require_within(argument.size(), claimed("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
                     text::format("{} has {} bytes", name, argument.size()));
      const auto seen = argument.reach > 0 ? argument.reach : argument.size() - argument.offset;
      if (constant_limit && seen > *constant_limit &&
          constant_arguments(file_, test).at(argument.index)) {
        require_within(seen, constant_limit,
                       text::format("{} has {} bytes of constant memory", name, seen));
      }
    }
    require_within(
        test.global_bytes(), claimed("CL_DEVICE_GLOBAL_MEM_SIZE"),
        text::format("{} needs {} bytes of global memory", test.kernel, test.global_bytes()));
    if (const auto most = claimed("CL_DEVICE_MAX_CONSTANT_ARGS");
        most && test.arguments.size() > *most) {
      const auto are_constant = constant_arguments(file_, test);
      const std::size_t count = std::count(are_constant.begin(), are_constant.end(), true);
      require_within(count, most,
                     text::format("{} takes {} constant arguments", test.kernel, count));
    }
    require_within(value_bytes, claimed("CL_DEVICE_MAX_PARAMETER_SIZE"),
                   text::format("{} takes {} bytes by value", test.kernel, value_bytes));
  }

  const launch::TestProgram& file_;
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
  Limits limits(file, claims);
  for (const auto& kernel : kernels) limits.check(kernel);
  for (const auto& test : file.tests) {
    if (test.must_fail) continue;
    const auto kernel = std::find_if(kernels.begin(), kernels.end(),
                                     [&](const auto& one) { return one.name == test.kernel; });
    if (kernel == kernels.end() && !kernels.empty())
      limits.add(test.kernel + " is launched, and is not among the kernels that are built");
    limits.check(test, kernel != kernels.end() ? *kernel : KernelResources());
  }
  return std::move(limits.broken);
}

Result misfit(const text::Strings& phrases) {
  return {.outcome = Outcome::odd,
          .severity = Severity::hazard,
          .impact = Impact::everyday,
          .summary = text::join(phrases, "; "),
          .advice = "Have the program ask the device, and choose its sizes and its code by that.",
          .runs = 0,
          .failures = 0};
}

Result fit_of(const launch::LoadedFile& file, const Claims& claims) {
  Result result{.outcome = Outcome::skipped, .reason = why_not_meant(file, claims)};
  if (result.reason.empty()) {
    auto phrases = missing_features(file, claims);
    for (auto& phrase : broken_limits(file, claims, {})) phrases.push_back(std::move(phrase));
    result = phrases.empty() ? Result() : misfit(phrases);
  }
  result.id = file.id + fit_suffix;
  if (result.failed()) result.purpose = "the launches of " + file.file_name + " fit the device";
  return result;
}

}  // namespace clprobe::target
