#include "launch/resources.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clprobe::launch {
namespace {

constexpr cl_uint most_kernels = 65536;  // against a count that is garbage
constexpr std::size_t most_named = 4;

struct Resources {
  std::string name;
  Host<std::size_t> group_limit;
  Host<cl_ulong> local_bytes;
  std::optional<cl_ulong> private_bytes;
  Extent required_group;  // from reqd_work_group_size
};

Resources resources_of(Fixture& fixture, const Element<cl_kernel>& kernel) {
  const auto ask = [&](Named property, const auto& answer) {
    return fixture.try_call(cl::GetKernelWorkGroupInfo, kernel, fixture.device(), property,
                            answer.size_in_bytes(), answer, nullptr);
  };
  Resources resources{
      std::string(
          fixture.query_text(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_FUNCTION_NAME)).view()),
      fixture.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, fixture.device(),
                                 NAMED(CL_KERNEL_WORK_GROUP_SIZE)),
      fixture.query<cl_ulong>(cl::GetKernelWorkGroupInfo, kernel, fixture.device(),
                              NAMED(CL_KERNEL_LOCAL_MEM_SIZE))};
  const auto private_bytes = fixture.single<cl_ulong>("private_bytes");
  if (ask(NAMED(CL_KERNEL_PRIVATE_MEM_SIZE), private_bytes).ok()) {
    resources.private_bytes = private_bytes[0];
  }
  const auto group = fixture.sizes({0, 0, 0});
  if (ask(NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), group).ok() && group[0] != 0) {
    resources.required_group = group.values();
  }
  return resources;
}

// By name, since drivers differ in their order.
std::vector<Resources> all_resources(Fixture& fixture, const Program& program) {
  const auto count = fixture.host<cl_uint>({0}, "count");
  fixture.call(cl::CreateKernelsInProgram, program, 0, nullptr, count);
  if (count[0] == 0) return {};
  const auto kernels = fixture.poisoned<cl_kernel>(std::min(count[0], most_kernels), "kernels");
  fixture.call(cl::CreateKernelsInProgram, program, kernels.size(), kernels, nullptr);
  std::vector<Resources> all;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    all.push_back(resources_of(fixture, kernels.element(i)));
    fixture.call(cl::ReleaseKernel, kernels.element(i));
  }
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return all;
}

std::string describe(const Resources& kernel) {
  const auto& group = kernel.required_group;
  return text::format(
      "{}: group limit {}{}, local {} B, private {}", kernel.name, kernel.group_limit[0],
      group.sizes.empty() ? "" : " (requires " + group.text() + ")", kernel.local_bytes[0],
      kernel.private_bytes ? text::format("{} B", *kernel.private_bytes) : "unknown");
}

void check_launchable(Fixture& fixture, const Resources& kernel) {
  const auto available = fixture.claims().number("CL_DEVICE_LOCAL_MEM_SIZE");
  fixture.phrase_next(text::format("{} needs {} bytes of local memory, and the device has {}",
                                   kernel.name, kernel.local_bytes[0], available));
  fixture.expect_between(kernel.local_bytes, 0, available, "the local memory of " + kernel.name);
  if (kernel.required_group.sizes.empty()) return;
  fixture.phrase_next(text::format("{} requires groups of {}, and its limit is {} items",
                                   kernel.name, kernel.required_group.text(),
                                   kernel.group_limit[0]));
  fixture.expect_at_least(kernel.group_limit, kernel.required_group.items(),
                          "the group limit of " + kernel.name);
}

void check_group_limits(Fixture& fixture, std::vector<Resources> kernels) {
  const auto most = fixture.claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE");
  // One that fixes its own group size has no use for a larger limit.
  std::erase_if(kernels, [](const auto& kernel) { return !kernel.required_group.sizes.empty(); });
  text::Strings lower;
  for (const auto& kernel : kernels) {
    const auto limit = kernel.group_limit[0];
    if (limit < most) lower.push_back(text::format("{} for {}", limit, kernel.name));
  }
  if (lower.size() > most_named) {
    const auto others = lower.size() - (most_named - 1);
    lower.resize(most_named);
    lower.back() = text::format("and {} more kernels", others);
  }
  fixture.judge_as(Severity::note);
  fixture.name_cause("a kernel's group limit is below the device's");
  for (const auto& kernel : kernels) {
    fixture.phrase_next(text::format("the group limit is below the device's {}: {}", most,
                                     text::join(lower, ", ")));
    fixture.expect_at_least(kernel.group_limit, most, "the group limit of " + kernel.name);
  }
}

}  // namespace

void observe_resources(Fixture& fixture, const Program& program) {
  text::Strings lines;
  for (const auto& kernel : all_resources(fixture, program)) lines.push_back(describe(kernel));
  fixture.observe(lines.empty() ? "no kernels" : text::join(lines, "\n"));
}

void check_limits(Fixture& fixture, const Program& program) {
  auto kernels = all_resources(fixture, program);
  if (kernels.empty()) Fixture::skip("the program has no kernels");
  for (const auto& kernel : kernels) check_launchable(fixture, kernel);
  check_group_limits(fixture, std::move(kernels));
}

}  // namespace clprobe::launch
