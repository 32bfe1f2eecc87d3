// The group sizes and shapes that a driver claims, and those that really launch.
#include <algorithm>

#include "../battery.hpp"
#include "../group_sizes.hpp"
#include "kernels/workgroup.hpp"

namespace clprobe::probes {
namespace {

KernelSpec shapes_kernel(const char* name = "numbered") {
  return {kernels::workgroup::shapes, name};
}

std::size_t advertised_size(const Claims& claims) {
  return claims.number("CL_DEVICE_MAX_WORK_GROUP_SIZE");
}

Host<std::size_t> ask_size(Fixture& test, const Kernel& kernel, Named question) {
  return test.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, test.device(), question);
}

std::vector<Argument> numbering_arguments(const Memory& out, const Extent& group) {
  return {out, side_of(group, 0), side_of(group, 1), side_of(group, 2)};
}

Launcher numbering(Fixture& test, const Kernel& kernel) {
  return counting_up(test, kernel, numbering_arguments);
}

void expect_numbered(Fixture& test, const Kernel& kernel, const Extent& group) {
  if (!test.fits(kernel, group))
    Fixture::skip("the driver does not claim groups of " + group.text());
  expect_works(test, numbering(test, kernel), group);
}

void survey_lines(Fixture& test, bool every_size) {
  const auto kernel = test.kernel();
  survey_sizes(test, kernel, numbering(test, kernel),
               {test.group_limit(kernel), every_size, "max_group_size", "group_sizes"});
}

void compare_limits(Fixture& test) {
  const auto advertised = advertised_size(test.claims());
  const auto own = ask_size(test, test.kernel(), NAMED(CL_KERNEL_WORK_GROUP_SIZE));
  test.phrase_next(
      text::format("the device advertises groups of {}, but even a trivial kernel is limited to {}",
                   advertised, own[0]));
  test.expect_at_least(own, advertised, "CL_KERNEL_WORK_GROUP_SIZE");
}

void launch_largest_tile(Fixture& test, std::size_t dimensions) {
  const auto kernel = test.kernel();
  expect_numbered(test, kernel,
                  largest_tile(test, kernel, dimensions, advertised_size(test.claims())));
}

void launch_along(Fixture& test, std::size_t dimension) {
  const auto kernel = test.kernel();
  Extent group(std::vector<std::size_t>(dimension + 1, 1));
  group.sizes.back() =
      std::min<std::size_t>(test.group_limit(kernel),
                            test.claims().numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES").at(dimension));
  expect_numbered(test, kernel, group);
}

void launch_every_shape(Fixture& test) {
  const auto kernel = test.kernel();
  for (std::size_t z = 1; test.fits(kernel, {1, 1, z}); z *= 2) {
    for (std::size_t y = 1; test.fits(kernel, {1, y, z}); y *= 2) {
      for (std::size_t x = 1; test.fits(kernel, {x, y, z}); x *= 2) {
        expect_numbered(test, kernel, {x, y, z});
      }
    }
  }
}

void alternate_sizes(Fixture& test) {
  const auto kernel = test.kernel();
  std::vector<Buffer<cl_uint>> outputs;
  for (const auto wanted : {32, 3, 1, 32, 3}) {
    const auto range = groups_of(group_or_one(test, kernel, wanted), 2);
    outputs.push_back(test.output<cl_uint>(range.global.items()));
    test.set_arguments(kernel, numbering_arguments(outputs.back(), range.local));
    test.call(cl::EnqueueNDRangeKernel, test.queue(), kernel, 1, nullptr,
              test.sizes(range.global.sizes), test.sizes(range.local.sizes), 0, nullptr, nullptr);
  }
  for (const auto& out : outputs) {
    test.expect_equal(test.read(out), ramp<cl_uint>(out.count),
                      text::format("in groups of {}, work-item", out.count / 2));
  }
}

void let_driver_choose(Fixture& test) {
  const auto kernel = test.kernel();
  const auto limit = test.group_limit(kernel);
  const auto out = test.output<cl_uint>(1);
  test.run(kernel, {.global = 4 * advertised_size(test.claims())}, {out});
  test.expect_between(test.read(out), 1, static_cast<cl_uint>(limit), "the size that was chosen");
}

void fill_registers(Fixture& test) {
  constexpr std::size_t lanes = 16;
  constexpr cl_uint rounds = 5;
  const auto in = scattered<cl_uint>(6 * lanes);
  const auto result_of = [&](std::size_t id) {
    auto live = tabulate<cl_uint>(in.size(), [&](std::size_t i) { return in[i] + id; });
    for (std::size_t i = 0; i < rounds * live.size(); ++i) {
      live[i % live.size()] += live[(i + lanes) % live.size()];
    }
    cl_uint sum = 0;
    for (std::size_t i = rounds; i < live.size(); i += lanes) sum += live[i];
    return sum;
  };
  const auto kernel = test.kernel();
  const auto launch = [&](const Extent& group) {
    const auto out = test.output<cl_uint>(group.items());
    return Launched{test.try_run(kernel, groups_of(group, 1), {out, test.buffer(in), rounds}), out,
                    tabulate<cl_uint>(out.count, result_of)};
  };
  expect_works(test, launch, test.group_limit(kernel));
}

void expect_required_size(Fixture& test, const Kernel& kernel, const Extent& size) {
  const auto answer = test.poisoned<std::size_t>(3);
  test.call(cl::GetKernelWorkGroupInfo, kernel, test.device(),
            NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), answer.size_in_bytes(), answer, nullptr);
  test.expect_equal(answer, size.sizes, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE");
}

// Older specifications demand a refusal, and newer ones do not.
void omit_required_size(Fixture& test) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(12);
  if (test.try_run(kernel, {.global = out.count}, numbering_arguments(out, 6)).ok()) {
    test.expect_equal(test.read(out), ramp<cl_uint>(out.count), "6 * group id + local id");
  } else {
    test.expect_untouched(test.read(out), "the output of a refused launch");
  }
}

void add_sizes(Catalog& catalog) {
  const std::string advice =
      "Keep groups within the size that really launches, whatever the driver claims.";
  catalog.add(as_size_control({.id = "workgroup.size.1d",
                               .summary = "groups from one work-item to the kernel's limit launch",
                               .advice = advice,
                               .kernel = shapes_kernel()}),
              [](Fixture& test) { survey_lines(test, false); });
  catalog.add(as_size_control({.id = "workgroup.size.every",
                               .summary = "every group size up to the kernel's limit launches",
                               .advice = advice,
                               .kernel = shapes_kernel(),
                               .deep = true}),
              [](Fixture& test) { survey_lines(test, true); });
  catalog.add(as_excursion({.id = "workgroup.size.above-limit",
                            .summary = "a group above the kernel's limit launches all the same",
                            .kernel = shapes_kernel()}),
              [](Fixture& test) {
                look_above_limit(test, {"numbered", numbering_arguments, "max_group_size"});
              });
  const auto limit = spec::api("CL_KERNEL_WORK_GROUP_SIZE");
  catalog.add({.id = "workgroup.trivial-kernel-limit",
               .summary = "a trivial kernel may have groups as large as the device advertises",
               .spec = limit,
               .advice = "Size groups from CL_KERNEL_WORK_GROUP_SIZE, not from the device's limit.",
               .severity = Severity::hazard,
               .kernel = shapes_kernel("trivial")},
              compare_limits);
  catalog.add({.id = "workgroup.register-heavy",
               .summary = "a kernel that needs many registers launches at its own limit",
               .spec = limit,
               .advice = "Halve the group size until the launch succeeds.",
               .kernel = shapes_kernel("many_registers")},
              fill_registers);
  catalog.add({.id = "workgroup.alternating-sizes",
               .summary = "queued launches of one kernel each keep their own group size",
               .spec = spec::api("clEnqueueNDRangeKernel"),
               .advice = "Create a kernel object for each group size.",
               .after = {"workgroup.size.1d"},
               .kernel = shapes_kernel()},
              alternate_sizes);
  catalog.add({.id = "workgroup.driver-chosen",
               .summary = "a group size that the driver chooses is within the kernel's limit",
               .spec = limit,
               .advice = "Give a local size whenever local memory is sized from the limit.",
               .severity = Severity::hazard,
               .kernel = shapes_kernel("own_size"),
               .family = "workgroup.trivial-kernel-limit"},
              let_driver_choose);
}

void add_shapes(Catalog& catalog) {
  const auto add = [&](const std::string& name, const std::string& summary,
                       const std::function<void(Fixture&)>& body, bool deep = false) {
    catalog.add({.id = "workgroup.shape." + name,
                 .summary = summary,
                 .spec = spec::api("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
                 .advice = "Use one-dimensional groups, and work out the coordinates yourself.",
                 .after = {"workgroup.size.1d"},
                 .kernel = shapes_kernel(),
                 .deep = deep},
                body);
  };
  add("2d", "the largest 2D tile launches", [](Fixture& test) { launch_largest_tile(test, 2); });
  add("3d", "the largest 3D tile launches", [](Fixture& test) { launch_largest_tile(test, 3); });
  add("along-y", "a group may be as tall as is claimed",
      [](Fixture& test) { launch_along(test, 1); });
  add("along-z", "a group may be as deep as is claimed",
      [](Fixture& test) { launch_along(test, 2); });
  add("odd", "a group's sides need not be powers of two", [](Fixture& test) {
    const auto kernel = test.kernel();
    expect_numbered(test, kernel, test.fits(kernel, {7, 5, 3}) ? Extent(7, 5, 3) : Extent(3, 3, 3));
  });
  add("every", "every shape whose sides are powers of two launches", launch_every_shape, true);
}

void add_queries(Catalog& catalog) {
  catalog.add({.id = "workgroup.query.limit",
               .summary = "a kernel's limit lies between 1 and the device's",
               .spec = spec::api("CL_KERNEL_WORK_GROUP_SIZE"),
               .advice = "Take the smaller of the kernel's limit and the device's, and at least 1.",
               .kernel = shapes_kernel("trivial")},
              [](Fixture& test) {
                test.expect_between(ask_size(test, test.kernel(), NAMED(CL_KERNEL_WORK_GROUP_SIZE)),
                                    1, advertised_size(test.claims()), "CL_KERNEL_WORK_GROUP_SIZE");
              });
  catalog.add({.id = "workgroup.query.null-device",
               .summary = "the device may be left out of a query if the kernel has only one",
               .spec = spec::api("clGetKernelWorkGroupInfo"),
               .advice = "Name the device in the query, though it need not be named.",
               .after = {"workgroup.query.limit"},
               .kernel = shapes_kernel("trivial")},
              [](Fixture& test) {
                const auto kernel = test.kernel();
                const auto question = NAMED(CL_KERNEL_WORK_GROUP_SIZE);
                const auto limit =
                    test.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, nullptr, question);
                test.expect_between(limit, 1, advertised_size(test.claims()), question.name);
                test.expect_same(limit.element(), ask_size(test, kernel, question).element(),
                                 "the limit with and without a device");
              });
  catalog.add(
      {.id = "workgroup.preferred-multiple",
       .summary = "the preferred multiple of the group size is a size that a group can have",
       .spec = spec::api("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"),
       .advice = "Clamp the preferred multiple between 1 and the kernel's limit.",
       .severity = Severity::hazard,
       .needs = {needs::opencl(1, 1)},
       .kernel = shapes_kernel("trivial")},
      [](Fixture& test) {
        const auto question = NAMED(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
        const auto multiple = ask_size(test, test.kernel(), question);
        test.expect_between(multiple, 1, advertised_size(test.claims()), question.name);
        test.fact("simd_width", multiple[0]);
      });
}

// A compiler may reject a required size that the device does not offer.
Need offers_groups_of(const Extent& group) {
  return {"groups of " + group.text(), [=](const Claims& claims) {
            const auto limits = claims.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
            return group.items() <= advertised_size(claims) && limits.size() >= 3 &&
                   std::equal(group.sizes.begin(), group.sizes.end(), limits.begin(),
                              std::less_equal<>());
          }};
}

void add_attributes(Catalog& catalog) {
  const auto attributes = spec::c("optional-attribute-qualifiers");
  const std::string advice = "Leave the attribute out, and give the size at launch.";
  catalog.add(
      {.id = "workgroup.required.1d",
       .summary = "reqd_work_group_size(6, 1, 1) is reported, and launches in 1D, 2D and 3D",
       .spec = attributes,
       .advice = advice,
       .needs = {offers_groups_of(6)},
       .kernel = shapes_kernel("required_line"),
       .trigger = "reqd_work_group_size("},
      [](Fixture& test) {
        const auto kernel = test.kernel();
        expect_required_size(test, kernel, {6, 1, 1});
        for (const auto& group : {Extent(6), Extent(6, 1), Extent(6, 1, 1)}) {
          expect_numbered(test, kernel, group);
        }
      });
  catalog.add({.id = "workgroup.required.3d",
               .summary = "reqd_work_group_size(1, 3, 2) is reported, and launches",
               .spec = attributes,
               .advice = advice,
               .needs = {offers_groups_of({1, 3, 2})},
               .kernel = shapes_kernel("required_box"),
               .trigger = "reqd_work_group_size("},
              [](Fixture& test) {
                const auto kernel = test.kernel();
                expect_required_size(test, kernel, {1, 3, 2});
                expect_numbered(test, kernel, {1, 3, 2});
              });
  catalog.add({.id = "workgroup.required.no-local-size",
               .summary = "a launch with no local size has the required one, or is refused",
               .spec = attributes,
               .advice = "Give the required size at launch as well.",
               .needs = {offers_groups_of(6)},
               .after = {"workgroup.required.1d"},
               .kernel = shapes_kernel("required_line"),
               .trigger = "reqd_work_group_size("},
              omit_required_size);
  const auto add_hint = [&](const std::string& name, const std::string& attribute,
                            const char* kernel_name) {
    catalog.add({.id = "workgroup.hint." + name,
                 .summary = attribute + " is only a hint, and requires no group size",
                 .spec = attributes,
                 .advice = "Leave the hint out.",
                 .needs = {offers_groups_of(4)},
                 .kernel = shapes_kernel(kernel_name)},
                [](Fixture& test) {
                  const auto kernel = test.kernel();
                  expect_required_size(test, kernel, {0, 0, 0});
                  expect_numbered(test, kernel, group_or_one(test, kernel, 7));
                });
  };
  add_hint("size", "work_group_size_hint", "hinted_size");
  add_hint("vector-type", "vec_type_hint", "hinted_type");
}

}  // namespace

void add_workgroup(Catalog& catalog) {
  add_sizes(catalog);
  add_shapes(catalog);
  add_queries(catalog);
  add_attributes(catalog);
}

}  // namespace clprobe::probes
