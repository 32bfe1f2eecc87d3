#pragma once

#include <functional>

#include "probe/kit.hpp"

// Choosing group sizes, and finding out which of them really work.
namespace clprobe::probes {

// That groups may be smaller at the edge of a range, in a program for OpenCL C 2.0 or later.
Need non_uniform_groups();

// `wanted`, or a group of one if the driver does not claim that much for the kernel.
Extent group_or_one(Fixture& test, const Kernel& kernel, const Extent& wanted);

// For a control, which must not be blamed for a refused group size: `wanted` if a launch of one
// such group is claimed and accepted, and otherwise 1.
std::size_t accepted_size(Fixture& test, const Kernel& kernel, std::size_t wanted,
                          const std::vector<Argument>& arguments);

// The group with the most items, up to `most`, that is claimed and whose sides are about equal.
Extent largest_tile(Fixture& test, const Kernel& kernel, std::size_t dimensions, std::size_t most);

// The side of a group in any of three dimensions, as a kernel argument.
cl_uint side_of(const Extent& group, std::size_t dimension);

// A range of `count` such groups in each dimension.
Range groups_of(const Extent& group, std::size_t count);

// A launch that has been tried, but not judged.
struct Launched {
  Status status;
  Buffer<cl_uint> out;
  std::vector<cl_uint> expected;
};
using Launcher = std::function<Launched(const Extent& group)>;

// For a kernel in which every work-item of two groups in each dimension stores its own number.
using CountingArguments = std::vector<Argument> (*)(const Memory& out, const Extent& group);
Launcher counting_up(Fixture& test, const Kernel& kernel, CountingArguments arguments);

// Whether the launch is accepted and its results are right. It is no expectation.
bool works(Fixture& test, const Launcher& launch, const Extent& group);
// `explanation` follows the words for a refusal.
void expect_works(Fixture& test, const Launcher& launch, const Extent& group,
                  const std::string& explanation = "");

// Halves the group until it works. None if not even a group of one does.
Extent largest_that_works(Extent group, const std::function<bool(const Extent&)>& does_work);

// The advertised, the per-kernel and the really launched size, side by side.
std::string sizes_side_by_side(Fixture& test, const Kernel& kernel, const Extent& launched);
// The same to explain a refusal, with what the build log of the probe's kernel says about it.
std::string explain_refusal(Fixture& test, const Kernel& kernel, const Extent& launched);

// Makes it a probe that finds a real limit. However many of them are refused, that is one oddity,
// and other probes that are refused for their group size are blocked.
ProbeInfo as_size_control(ProbeInfo info);

// A kernel's limit may be far below what really launches. A driver need not survive an excursion
// above it, so that is only a measurement.
ProbeInfo as_excursion(ProbeInfo info);

struct Excursion {
  std::string kernel_name;
  CountingArguments arguments;
  std::string largest_fact;
  std::size_t most = ~std::size_t{0};
};
// Raises the fact if a group above the limit of the probe's kernel gives the right result.
void look_above_limit(Fixture& test, const Excursion& excursion);

struct Survey {
  std::size_t limit;
  bool every_size;  // or a sample
  std::string largest_fact;
  std::string lists_prefix;  // of the facts "..._ok" and "..._failed"
};

// Tries one-dimensional sizes up to the limit, closes in on the largest that works, records the
// facts, and expects every size to work.
void survey_sizes(Fixture& test, const Kernel& kernel, const Launcher& launch,
                  const Survey& survey);

}  // namespace clprobe::probes
