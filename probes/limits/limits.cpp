// The sizes of buffers, tables, private arrays, ranges, switches and names.
#include "limits.hpp"

#include <algorithm>
#include <array>

#include "battery.hpp"
#include "group_sizes.hpp"
#include "kernels/limits.hpp"

namespace clprobe::probes {
namespace {

constexpr std::size_t words_in_a_megabyte = (1U << 20U) / sizeof(cl_uint);
constexpr std::size_t samples = 16;

void read_constant_buffer(Fixture& test, std::size_t most_megabytes) {
  const auto words =
      std::max(samples, std::min({claimed_words(test, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
                                  claimed_words(test, "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
                                  most_megabytes * words_in_a_megabyte}));
  const auto kernel = test.kernel();
  test.in_case(text::format("a constant buffer of {} bytes", 4 * words), [&] {
    const auto contents = test.host(ramp<cl_uint>(words));
    const auto table = test.create(cl::CreateBuffer, test.context(),
                                   NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR),
                                   contents.size_in_bytes(), contents);
    const auto last = static_cast<cl_uint>(words - 1);
    const cl_uint stride = last / (samples - 1);
    const auto out = test.output<cl_uint>(samples);
    test.run(kernel, {.global = samples}, {out, table, last, stride});
    test.expect_equal(test.read(out), ramp<cl_uint>(samples, last, -stride),
                      [&](std::size_t i) { return text::format("word {}", last - i * stride); });
  });
}

// Runs the kernel on the first, the middle and the last word of its array, once for each result.
void use_array(Fixture& test, const char* name, std::size_t words, const std::string& options,
               const std::vector<std::vector<cl_uint>>& results) {
  test.in_case(text::format("an array of {} bytes", 4 * words), [&] {
    const auto kernel = test.kernel(test.build(sized_source(test, words), options), name);
    const auto last = static_cast<cl_uint>(words - 1);
    const auto places = test.buffer<cl_uint>({0, (last + 1) / 2, last});
    for (const auto& expected : results) {
      const auto out = test.output<cl_uint>(3);
      test.run(kernel, {.global = 3}, {out, places});
      test.expect_equal(test.read(out), expected, "the first, middle and last word");
    }
  });
}

std::size_t array_words(const Fixture& test, const char* property) {
  return std::clamp<std::size_t>(claimed_words(test, property), samples, words_in_a_megabyte / 4);
}

void read_constant_table(Fixture& test) {
  // The compiler may keep constants of its own beside it.
  const auto words = array_words(test, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE") / 8 * 7;
  use_array(test, "large_table", words, "", {{1, 2, 3}});
}

void use_global_variable(Fixture& test) {
  use_array(test, "large_variable", array_words(test, "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"),
            test.claims().newest_standard(), {{0, 0, 0}, {1, 2, 3}});
}

void use_private_array(Fixture& test, std::size_t most_items) {
  const auto kernel = test.kernel();
  const auto launch = [&](const Extent& group) {
    const auto out = test.output<cl_uint>(group.items());
    return Launched{test.try_run(kernel, groups_of(group, 1), {out, 128U}), out,
                    ramp<cl_uint>(out.count)};
  };
  expect_works(test, launch, std::min(test.group_limit(kernel), most_items));
}

// Touches only a few words of it, the last among them.
void use_allocation(Fixture& test, std::uint64_t most_bytes) {
  constexpr std::size_t kilobyte_words = 256;
  const auto bytes = std::min<std::uint64_t>(
      {test.claims().number("CL_DEVICE_MAX_MEM_ALLOC_SIZE"), most_bytes, SIZE_MAX / 2});
  const auto last = static_cast<std::size_t>(bytes / sizeof(cl_uint) - 1);
  const auto stride = last / (samples - 1) / kilobyte_words;
  const auto first = last - (samples - 1) * stride * kilobyte_words;
  const auto kernel = test.kernel();
  test.in_case(text::format("a buffer of {} bytes", bytes), [&] {
    const auto large = test.create(cl::CreateBuffer, test.context(), NAMED(CL_MEM_READ_WRITE),
                                   static_cast<std::size_t>(bytes), nullptr);
    test.run(kernel, {.global = samples},
             {large, static_cast<cl_uint>(stride), static_cast<cl_uint>(first)});
    const auto marks = test.poisoned<cl_uint>(samples);
    const auto offset = [&](std::size_t i) { return 4 * (first + i * stride * kilobyte_words); };
    for (std::size_t i = 0; i < samples; ++i) {
      test.call(cl::EnqueueReadBuffer, test.queue(), large, NAMED(CL_TRUE), offset(i),
                sizeof(cl_uint), marks.slice(i, 1), 0, nullptr, nullptr);
    }
    test.expect_equal(marks, ramp<cl_uint>(samples), [&](std::size_t i) {
      return text::format("the word at byte {}", offset(i));
    });
  });
}

void launch_many_groups(Fixture& test, std::size_t dimension) {
  constexpr std::size_t groups = 66000;
  Range range{.global = {1, 1, 1}, .local = {1, 1, 1}};
  range.global.sizes.at(dimension) = groups;
  const auto kernel = test.kernel();
  test.in_case(range.text(), [&] {
    const auto out = test.output<cl_uint>(groups);
    test.run(kernel, range, {out});
    test.expect_equal(test.read(out), ramp<cl_uint>(groups), "the id of group");
  });
}

void use_long_name(Fixture& test) {
  const std::string name(300, 'k');
  const auto out = test.output<cl_uint>(1);
  test.in_case("a name of 300 letters", [&] {
    const auto program = test.build(text::replace_word(test.source(), "NAME", name));
    test.run(test.kernel(program, name), {.global = 1}, {out, 42U});
    test.expect_all(test.read(out), 42, "the kernel's result");
  });
}

void take_every_case(Fixture& test) {
  constexpr cl_uint cases = 128;
  const auto out = test.output<cl_uint>(cases);
  test.run(test.kernel(), {.global = cases, .local = 1}, {out, test.buffer(ramp<cl_uint>(cases))});
  const auto result = [](std::size_t x) {
    const auto n = x / 4 * 4;
    return std::array{x + n, x * n, (x / 2) ^ n, n << (x & 7U)}.at(x % 4);
  };
  test.expect_equal(test.read(out), tabulate<cl_uint>(cases, result), [](std::size_t x) {
    return text::format("case {} of a switch with {} cases", x, cl_uint{cases});
  });
}

void add_constant_limits(Catalog& catalog) {
  const auto size = spec::api("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
  const std::string advice = "Pass large tables as global const buffers.";
  catalog.add({.id = "limits.constant.buffer",
               .summary = "a constant buffer may be as large as is advertised, up to 2 MB",
               .spec = size,
               .advice = advice,
               .kernel = limits_kernel("from_constant")},
              [](Fixture& test) { read_constant_buffer(test, 2); });
  catalog.add({.id = "limits.constant.large-buffer",
               .summary = "a constant buffer may be as large as is advertised, up to 128 MB",
               .spec = size,
               .advice = advice,
               .after = {"limits.constant.buffer"},
               .kernel = limits_kernel("from_constant"),
               .deep = true,
               .isolation = Isolation::exclusive},
              [](Fixture& test) { read_constant_buffer(test, 128); });
  catalog.add(
      {.id = "limits.constant.table",
       .summary = "a table in the program may take most of the constant memory, up to 224 kB",
       .spec = size,
       .advice = advice,
       .kernel = separate_limits_kernel("large_table")},
      read_constant_table);
}

void add_buffer_limits(Catalog& catalog) {
  const auto size = spec::api("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  const std::string advice = "Split the data among smaller buffers.";
  catalog.add({.id = "limits.allocation.minimum",
               .summary = "a buffer of 32 MB can be used from end to end",
               .spec = size,
               .advice = advice,
               .kernel = limits_kernel("mark")},
              [](Fixture& test) { use_allocation(test, 32U << 20U); });
  catalog.add({.id = "limits.allocation.largest",
               .summary = "the largest buffer that is advertised can be used from end to end",
               .spec = size,
               .advice = advice,
               .after = {"limits.allocation.minimum"},
               .kernel = limits_kernel("mark"),
               .deep = true,
               .isolation = Isolation::exclusive},
              [](Fixture& test) { use_allocation(test, UINT64_MAX); });
  catalog.add({.id = "limits.global-variable",
               .summary = "a global variable may be as large as is advertised, up to 256 kB",
               .spec = spec::api("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"),
               .advice = "Pass the array as a buffer.",
               .needs = {needs::feature("__opencl_c_program_scope_global_variables")},
               .kernel = separate_limits_kernel("large_variable")},
              use_global_variable);
}

// A driver that overruns its stack here may damage itself without crashing.
void add_private_limits(Catalog& catalog) {
  const auto limit = spec::api("CL_KERNEL_WORK_GROUP_SIZE");
  const std::string advice = "With 4 kB of private arrays, use groups of at most 64.";
  const auto in_groups_up_to = [](std::size_t most_items) {
    return [=](Fixture& test) { use_private_array(test, most_items); };
  };
  catalog.add({.id = "limits.private.array",
               .summary = "a kernel with a private array of 4 kB runs at its own group limit",
               .spec = limit,
               .advice = advice,
               .kernel = separate_limits_kernel("in_private"),
               .trigger = "large-private-array",
               .isolation = Isolation::damaging},
              in_groups_up_to(SIZE_MAX));
  catalog.add({.id = "limits.private.across-barrier",
               .summary = "a kernel that keeps 4 kB across a barrier runs at its own group limit",
               .spec = limit,
               .advice = advice,
               .after = {"limits.private.array"},
               .kernel = limits_kernel("in_private_across"),
               .trigger = "large-private-array",
               .isolation = Isolation::damaging},
              in_groups_up_to(SIZE_MAX));
  catalog.add_workaround({"limits.private.*"}, {.body = in_groups_up_to(64)});
}

}  // namespace

KernelSpec limits_kernel(const char* name) {
  static const auto source =
      Source::joined("limits/shared", {kernels::limits::memory, kernels::limits::local_memory,
                                       kernels::limits::many_cases, kernels::limits::templates});
  return {source, name};
}

KernelSpec separate_limits_kernel(const char* name) {
  return {Source::joined(std::string("limits/") + name, {limits_kernel(name).source}), name};
}

std::string sized_source(const Fixture& test, std::size_t words) {
  return text::replace_word(test.source(), "WORDS", std::to_string(words));
}

std::size_t claimed_words(const Fixture& test, const char* property) {
  return static_cast<std::size_t>(test.claims().number(property) / sizeof(cl_uint));
}

void add_limits(Catalog& catalog) {
  add_local_memory_limits(catalog);
  add_constant_limits(catalog);
  add_parameter_limits(catalog);
  add_buffer_limits(catalog);
  add_private_limits(catalog);
  for (std::size_t d = 0; d < 3; ++d) {
    catalog.add(
        {.id = text::format("limits.group-count.{}", "xyz"[d]),
         .summary = text::format("a range may have more than 65,535 groups in dimension {}", d),
         .spec = spec::api("clEnqueueNDRangeKernel"),
         .advice = "Split the range into several launches, with global offsets.",
         .kernel = limits_kernel("count_groups")},
        [d](Fixture& test) { launch_many_groups(test, d); });
  }
  catalog.add(
      {.id = "limits.switch-cases",
       .summary = "a switch may have 128 cases, of the 1023 that C allows",
       .spec = spec::c("the-opencl-c-programming-language"),
       .advice = "Split a long switch, or a long chain of else if, into several short ones.",
       .after = {"language.switch.table"},
       .kernel = limits_kernel("many_cases"),
       .trigger = "switch("},
      take_every_case);
  catalog.add({.id = "limits.kernel-name",
               .summary = "a kernel's name may be as long as those that code generators write",
               .spec = spec::api("clCreateKernel"),
               .advice = "Keep the names of kernels short, with a hash if need be.",
               .severity = Severity::hazard,
               .kernel = separate_limits_kernel("NAME")},
              use_long_name);
}

}  // namespace clprobe::probes
