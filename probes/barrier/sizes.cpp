// That a barrier works at all, and in how large and how shaped a group.
#include <algorithm>

#include "../battery.hpp"
#include "../group_sizes.hpp"
#include "kernels/barrier.hpp"
#include "patterns.hpp"

namespace clprobe::probes {
namespace {

KernelSpec sizes_kernel(const char* name) { return {kernels::barrier::sizes, name}; }

// The kernels need a word of local memory for each work-item.
std::size_t words_of_local_memory(const Fixture& test) {
  return test.claims().number("CL_DEVICE_LOCAL_MEM_SIZE") / sizeof(cl_uint);
}

std::size_t claimed_line(Fixture& test, const Kernel& kernel) {
  return std::clamp<std::size_t>(words_of_local_memory(test), 1, test.group_limit(kernel));
}

std::vector<Argument> mirror_arguments(const Memory& out, const Extent& group) {
  std::vector<Argument> arguments{out, Local{group.items() * sizeof(cl_uint)}, side_of(group, 0)};
  if (group.sizes.size() > 1)
    arguments.insert(arguments.end(), {side_of(group, 1), side_of(group, 2)});
  return arguments;
}

Launcher mirroring(Fixture& test, const Kernel& kernel) {
  return counting_up(test, kernel, mirror_arguments);
}

void mirror_plainly(Fixture& test) {
  constexpr std::size_t few = 3;
  const auto kernel = test.kernel();
  const auto size =
      accepted_size(test, kernel, few, mirror_arguments(test.output<cl_uint>(few), few));
  expect_works(test, mirroring(test, kernel), size);
}

// The driver may admit a lower limit, but a program that asks only the device still breaks.
void expect_no_lower_limit(Fixture& test, const Kernel& kernel) {
  const auto question = NAMED(CL_KERNEL_WORK_GROUP_SIZE);
  const auto limit =
      test.query<std::size_t>(cl::GetKernelWorkGroupInfo, kernel, test.device(), question);
  if (limit[0] >= test.claims().number("CL_DEVICE_MAX_WORK_GROUP_SIZE")) return;
  const auto twin = test.build(Source(kernels::barrier::sizes).with_parts({"keep_own"}));
  const auto usual = test.group_limit(test.kernel(twin, "keep_own"));
  if (limit[0] >= usual) return;
  const auto explanation = explain_refusal(test, kernel, claimed_line(test, kernel));
  test.judge_as(Severity::hazard);
  test.phrase_next(text::format("a barrier lowers a kernel's limit from {} to {} work-items: {}",
                                usual, limit[0], explanation));
  test.expect_at_least(limit, usual, question.name);
}

void survey_with_barrier(Fixture& test, bool every_size) {
  const auto kernel = test.kernel();
  survey_sizes(test, kernel, mirroring(test, kernel),
               {claimed_line(test, kernel), every_size, "max_group_size_with_barrier",
                "barrier_group_sizes"});
  expect_no_lower_limit(test, kernel);
}

// `launched` is the largest group that was seen to work.
void expect_claim_met(Fixture& test, const Kernel& kernel, const Extent& claimed,
                      const Extent& launched) {
  test.observe(sizes_side_by_side(test, kernel, launched));
  expect_works(test, mirroring(test, kernel), claimed,
               launched.sizes == claimed.sizes ? "" : explain_refusal(test, kernel, launched));
}

void find_largest_tile(Fixture& test, std::size_t dimensions) {
  const auto kernel = test.kernel();
  const auto claimed = largest_tile(test, kernel, dimensions, words_of_local_memory(test));
  expect_claim_met(test, kernel, claimed, largest_that_works(claimed, [&](const Extent& tile) {
                     return works(test, mirroring(test, kernel), tile);
                   }));
}

void find_largest_required(Fixture& test) {
  const auto requiring = [&](const Extent& group) {
    const auto source = Source(kernels::barrier::sizes).replacing({{"REQUIRED", group.text()}});
    return test.kernel(test.build(source.with_parts({"mirror_required"})), "mirror_required");
  };
  Extent claimed = claimed_line(test, test.kernel());
  auto kernel = requiring(claimed);
  while (!test.fits(kernel, claimed)) {
    claimed = test.group_limit(kernel);
    kernel = requiring(claimed);
  }
  expect_claim_met(test, kernel, claimed, largest_that_works(claimed, [&](const Extent& group) {
                     const bool is_built = group.sizes == claimed.sizes;
                     return works(test, mirroring(test, is_built ? kernel : requiring(group)),
                                  group);
                   }));
}

void mirror_in_shape(Fixture& test, const Extent& group) {
  const auto kernel = test.kernel();
  if (!test.fits(kernel, group))
    Fixture::skip("the driver does not claim groups of " + group.text());
  expect_works(test, mirroring(test, kernel), group);
}

// Enough groups to keep every compute unit busy with several.
void mirror_in_many_groups(Fixture& test) {
  const auto kernel = test.kernel();
  const auto group = group_or_one(test, kernel, 32);
  const auto range = groups_of(group, 500);
  const auto out = test.output<cl_uint>(range.global.items());
  test.run(kernel, range, mirror_arguments(out, group));
  test.expect_equal(test.read(out), ramp<cl_uint>(out.count), "work-item");
}

using MatrixModel = cl_uint (*)(const std::vector<cl_uint>& in, std::size_t row,
                                std::size_t column);
constexpr std::size_t matrix_side = 12;

void tile_matrix(Fixture& test, MatrixModel model) {
  const auto kernel = test.kernel();
  const auto tile =
      group_or_one(test, kernel, test.fits(kernel, {6, 6}) ? Extent(6, 6) : Extent(2, 2));
  const auto in = scattered<cl_uint>(matrix_side * matrix_side);
  const auto out = test.output<cl_uint>(in.size());
  test.run(kernel, {.global = {matrix_side, matrix_side}, .local = tile},
           {out, test.buffer(in), Local{2 * tile.items() * sizeof(cl_uint)}, cl_uint{matrix_side}});
  test.expect_equal(
      test.read(out),
      tabulate<cl_uint>(in.size(),
                        [&](auto i) { return model(in, i / matrix_side, i % matrix_side); }),
      [](std::size_t i) {
        return text::format("row {}, column {}", i / matrix_side, i % matrix_side);
      });
}

void add_real_limits(Catalog& catalog) {
  const auto add = [&](const std::string& name, const std::string& groups, const char* kernel,
                       const std::function<void(Fixture&)>& body, bool deep = false) {
    catalog.add(as_size_control({.id = "barrier.size." + name,
                                 .summary = "a barrier works in " + groups,
                                 .advice = "In kernels with a barrier, keep groups within the size "
                                           "that really launches, whatever the driver claims.",
                                 .kernel = sizes_kernel(kernel),
                                 .deep = deep}),
                body);
  };
  add("1d", "groups from one work-item to the kernel's limit", "mirror",
      [](Fixture& test) { survey_with_barrier(test, false); });
  add("2d", "the largest 2D tile", "mirror_tile",
      [](Fixture& test) { find_largest_tile(test, 2); });
  add("3d", "the largest 3D tile", "mirror_tile",
      [](Fixture& test) { find_largest_tile(test, 3); });
  add("required", "the largest group, when reqd_work_group_size demands it", "mirror",
      find_largest_required);
  add(
      "every", "groups of every size up to the kernel's limit", "mirror",
      [](Fixture& test) { survey_with_barrier(test, true); }, true);
  catalog.add(as_excursion({.id = "barrier.size.above-limit",
                            .summary = "a barrier works even in a group above the kernel's limit",
                            .kernel = sizes_kernel("mirror")}),
              [](Fixture& test) {
                look_above_limit(test, {"mirror", mirror_arguments, "max_group_size_with_barrier",
                                        words_of_local_memory(test)});
              });
}

void add_tiles(Catalog& catalog) {
  const auto add = [&](const std::string& name, const std::string& summary, const char* kernel,
                       const std::function<void(Fixture&)>& body) {
    catalog.add({.id = "barrier.tile." + name,
                 .summary = summary,
                 .spec = spec::c("synchronization-functions"),
                 .advice = "Use one-dimensional groups in kernels with a barrier.",
                 .kernel = sizes_kernel(kernel)},
                body);
  };
  add("odd", "a barrier works in a 3D tile with odd sides", "mirror_tile", [](Fixture& test) {
    mirror_in_shape(test, {3, 3, 3});
  });
  add("column", "a barrier works in a group that is one work-item wide", "mirror_tile",
      [](Fixture& test) {
        mirror_in_shape(test, {1, 7});
      });
  add("transpose", "a matrix can be transposed through local tiles", "transpose",
      [](Fixture& test) {
        tile_matrix(test, [](const std::vector<cl_uint>& in, std::size_t row, std::size_t column) {
          return in[column * matrix_side + row];
        });
      });
  add("matrix-product", "matrices can be multiplied through local tiles", "square",
      [](Fixture& test) {
        tile_matrix(test, [](const std::vector<cl_uint>& in, std::size_t row, std::size_t column) {
          cl_uint sum = 0;
          for (std::size_t k = 0; k < matrix_side; ++k) {
            sum += in[row * matrix_side + k] * in[k * matrix_side + column];
          }
          return sum;
        });
      });
}

}  // namespace

void add_barrier(Catalog& catalog) {
  catalog.add({.id = "barrier.basic",
               .summary = "a barrier orders a small group's stores to local memory",
               .spec = spec::c("synchronization-functions"),
               .advice = "Split the kernel in two at the barrier, and pass data in global memory.",
               .kernel = sizes_kernel("mirror"),
               .controls = {"barrier"}},
              mirror_plainly);
  add_real_limits(catalog);
  catalog.add({.id = "barrier.many-groups",
               .summary = "each of many groups has its own barrier and local memory",
               .spec = spec::c("local-or-local"),
               .advice = "Launch fewer groups at a time.",
               .kernel = sizes_kernel("mirror")},
              mirror_in_many_groups);
  add_tiles(catalog);
  add_barrier_control_flow(catalog);
  add_barrier_data(catalog);
  catalog.set_usual_trigger("barrier", place_of_barrier);
}

}  // namespace clprobe::probes
