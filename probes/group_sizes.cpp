#include "group_sizes.hpp"

#include <algorithm>
#include <map>

#include "text/diagnostics.hpp"
#include "text/unicode.hpp"

namespace clprobe::probes {
namespace {

// Few, since some drivers compile anew for each.
std::vector<std::size_t> sample_of_sizes(std::size_t limit) {
  std::vector<std::size_t> sizes{1, 3, 32, 64, 65, 256, limit};
  std::erase_if(sizes, [&](std::size_t size) { return size > limit; });
  return sizes;
}

// What the compiler says of group sizes when it builds the probe's kernel, as a further sentence.
std::string remark_in_log(Fixture& test) {
  constexpr std::size_t longest = 200;
  std::string remark;
  test.in_case("reading the build log", [&] {
    const auto program = test.program_from(test.source(), Caching::defeated);
    if (!test.try_build(program, "").ok()) return;
    const auto log = test.build_log(program);
    remark = text::first_warning(log.view());
    for (const auto& diagnostic : text::diagnostics_in(log.view())) {
      const auto words = text::lower(diagnostic.words);
      if (!text::contains(words, "group") && !text::contains(words, "barrier")) continue;
      remark = text::shortened(diagnostic.words, longest);
      return;
    }
  });
  return remark.empty() ? "" : text::format(". The build log says \"{}\"", remark);
}

}  // namespace

Need non_uniform_groups() {
  return {"non-uniform work-groups", [](const Claims& claims) {
            return claims.c_versions().back() >= version(2, 0) &&
                   (claims.api_version() < version(3, 0) ||
                    claims.is_true("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"));
          }};
}

Extent group_or_one(Fixture& test, const Kernel& kernel, const Extent& wanted) {
  if (test.fits(kernel, wanted)) return wanted;
  return std::vector<std::size_t>(wanted.sizes.size(), 1);
}

std::size_t accepted_size(Fixture& test, const Kernel& kernel, std::size_t wanted,
                          const std::vector<Argument>& arguments) {
  if (!test.fits(kernel, wanted)) return 1;
  bool refused = false;
  test.in_case(text::format("groups of {}", wanted), [&] {
    const auto status = test.try_run(kernel, groups_of(wanted, 1), arguments);
    refused = status.code() == CL_INVALID_WORK_GROUP_SIZE;
  });
  return refused ? 1 : wanted;
}

Extent largest_tile(Fixture& test, const Kernel& kernel, std::size_t dimensions, std::size_t most) {
  Extent tile(std::vector<std::size_t>(dimensions, 1));
  for (bool grown = true; grown;) {
    grown = false;
    for (std::size_t d = 0; d < dimensions; ++d) {
      auto larger = tile;
      larger.sizes[d] *= 2;
      if (larger.items() > most || !test.fits(kernel, larger)) continue;
      tile = larger;
      grown = true;
    }
  }
  return tile;
}

cl_uint side_of(const Extent& group, std::size_t dimension) {
  return dimension < group.sizes.size() ? static_cast<cl_uint>(group.sizes[dimension]) : 1;
}

Range groups_of(const Extent& group, std::size_t count) {
  Range range{.global = group, .local = group};
  for (auto& size : range.global.sizes) size *= count;
  return range;
}

Launcher counting_up(Fixture& test, const Kernel& kernel, CountingArguments arguments) {
  return [&test, kernel, arguments](const Extent& group) {
    const auto range = groups_of(group, 2);
    const auto out = test.output<cl_uint>(range.global.items());
    return Launched{test.try_run(kernel, range, arguments(out, group)), out,
                    ramp<cl_uint>(out.count)};
  };
}

bool works(Fixture& test, const Launcher& launch, const Extent& group) {
  bool right = false;
  test.in_case("groups of " + group.text(), [&] {
    const auto launched = launch(group);
    right = launched.status.ok() && test.read(launched.out).values() == launched.expected;
  });
  return right;
}

void expect_works(Fixture& test, const Launcher& launch, const Extent& group,
                  const std::string& explanation) {
  test.in_case("groups of " + group.text(), [&] {
    const auto launched = launch(group);
    if (!explanation.empty()) {
      test.phrase_next(text::format("groups of {} are refused ({}): {}", group.text(),
                                    status_name(launched.status.code()), explanation));
    }
    test.expect_success(launched.status, "a launch within the claimed limits");
    test.expect_equal(test.read(launched.out), launched.expected,
                      [](std::size_t i) { return text::format("work-item {}", i); });
  });
}

Extent largest_that_works(Extent group, const std::function<bool(const Extent&)>& does_work) {
  while (!does_work(group)) {
    if (group.items() == 1) return {};
    *std::max_element(group.sizes.rbegin(), group.sizes.rend()) /= 2;
  }
  return group;
}

std::string sizes_side_by_side(Fixture& test, const Kernel& kernel, const Extent& launched) {
  const auto own = test.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, test.device(),
                                           NAMED(CL_KERNEL_WORK_GROUP_SIZE));
  return text::format("advertised {}, per kernel {}, really launched {}",
                      test.claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE"), own[0],
                      launched.sizes.empty() ? "none" : launched.text());
}

std::string explain_refusal(Fixture& test, const Kernel& kernel, const Extent& launched) {
  const auto sizes = sizes_side_by_side(test, kernel, launched);
  return sizes + remark_in_log(test);
}

ProbeInfo as_size_control(ProbeInfo info) {
  info.spec = spec::api("CL_KERNEL_WORK_GROUP_SIZE");
  info.controls_status = CL_INVALID_WORK_GROUP_SIZE;
  info.family = "workgroup.size";
  return info;
}

ProbeInfo as_excursion(ProbeInfo info) {
  info.spec = spec::api("CL_KERNEL_WORK_GROUP_SIZE");
  info.advice = "Demand a group above the kernel's limit with reqd_work_group_size.";
  info.severity = Severity::note;
  info.family = info.id;
  info.only_measures = true;
  info.isolation = Isolation::damaging;
  return info;
}

void look_above_limit(Fixture& test, const Excursion& excursion) {
  const auto plain = test.kernel();
  const auto limit = test.group_limit(plain);
  const auto most =
      std::min<std::size_t>({excursion.most, test.claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
                             test.claims().numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES").at(0)});
  if (limit >= most) Fixture::skip("the kernel's limit leaves no larger group to try");
  const auto launcher = [&](const Kernel& kernel) {
    return counting_up(test, kernel, excursion.arguments);
  };
  const auto record = [&](const Kernel& kernel, std::size_t size, const char* how) {
    expect_works(test, launcher(kernel), size);
    test.fact(excursion.largest_fact, size);
    test.observe(text::format("per kernel {}, really launched {} {}", limit, size, how));
  };
  for (auto size = most; size > limit; size /= 2) {
    const auto program = test.program_from(text::replace_all(
        test.source(), "kernel void",
        text::format("kernel __attribute__((reqd_work_group_size({}, 1, 1))) void", size)));
    if (!test.try_build(program, "").ok()) continue;
    const auto kernel = test.kernel(program, excursion.kernel_name);
    if (works(test, launcher(kernel), size))
      return record(kernel, size, "with reqd_work_group_size");
  }
  auto largest = limit;
  for (auto size = most, too_large = most + 1; size > largest; size = (largest + too_large) / 2) {
    (works(test, launcher(plain), size) ? largest : too_large) = size;
  }
  if (largest == limit) Fixture::skip("no group above the kernel's limit works");
  record(plain, largest, "in spite of that");
}

void survey_sizes(Fixture& test, const Kernel& kernel, const Launcher& launch,
                  const Survey& survey) {
  std::map<std::size_t, bool> tried;
  std::size_t largest = 0;
  const auto try_size = [&](std::size_t size) {
    if (tried.contains(size)) return;
    tried[size] = works(test, launch, size);
    if (tried[size]) largest = std::max(largest, size);
  };
  const auto limit = survey.limit;
  for (const auto size : survey.every_size ? ramp<std::size_t>(limit, 1) : sample_of_sizes(limit)) {
    try_size(size);
  }
  while (largest < limit && !tried.contains(largest + 1)) {
    try_size((largest + tried.upper_bound(largest)->first) / 2);
  }

  std::vector<std::size_t> ok;
  std::vector<std::size_t> failed;
  for (const auto& [size, is_ok] : tried) (is_ok ? ok : failed).push_back(size);
  if (largest > 0) test.fact(survey.largest_fact, largest);
  test.fact(survey.lists_prefix + "_ok", Values(ok.begin(), ok.end()));
  test.fact(survey.lists_prefix + "_failed", Values(failed.begin(), failed.end()));

  const auto launched = largest > 0 ? Extent(largest) : Extent();
  if (failed.empty()) {
    test.observe(sizes_side_by_side(test, kernel, launched));
    return expect_works(test, launch, largest);
  }
  const auto explanation = explain_refusal(test, kernel, launched);
  for (const auto size : failed) expect_works(test, launch, size, explanation);
  // They have all worked at the second attempt, but a race does not show every time.
  test.expect_that(false, {text::format("groups of {} work only now and then", failed.front()),
                           "the right result every time", "a failure, then the right result"});
}

}  // namespace clprobe::probes
