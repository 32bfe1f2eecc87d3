#include <algorithm>

#include "group_sizes.hpp"
#include "limits.hpp"

namespace clprobe::probes {
namespace {

constexpr std::size_t local_group = 32;

std::size_t all_local_words(const Fixture& test) {
  return claimed_words(test, "CL_DEVICE_LOCAL_MEM_SIZE");
}

// Leaves the driver some room of its own.
std::size_t most_local_words(const Fixture& test) {
  const auto all = all_local_words(test);
  return all - std::min<std::size_t>(256, all / 4);
}

struct Filling {
  Status status;
  Buffer<cl_uint> wrong;
};

// Two groups fill `words` of each piece of local memory. Each local argument has `room` words.
Filling fill_local(Fixture& test, const Kernel& kernel, std::size_t size, std::size_t words,
                   const std::vector<std::size_t>& room) {
  const auto wrong = test.output<cl_uint>(2 * size);
  const std::vector<Argument> leading{wrong, static_cast<cl_uint>(size),
                                      static_cast<cl_uint>(words)};
  for (std::size_t i = 0; i < room.size(); ++i) {
    const auto status = test.try_call(cl::SetKernelArg, kernel, leading.size() + i,
                                      room[i] * sizeof(cl_uint), nullptr);
    if (!status.ok()) return {status, wrong};
  }
  return {test.try_run(kernel, groups_of(size, 2), leading), wrong};
}

void expect_filled(Fixture& test, const Filling& filling, const std::string& what) {
  test.judge_as(Severity::hazard);
  test.expect_success(filling.status, what);
  test.judge_as(Severity::violation);
  test.expect_all(test.read(filling.wrong), 0, [&](std::size_t i) {
    return text::format("{}: overwritten words that work-item {} found", what, i);
  });
}

std::size_t size_for_argument(Fixture& test, const Kernel& kernel) {
  return accepted_size(test, kernel, local_group,
                       {test.output<cl_uint>(local_group), cl_uint{local_group}, 1U, Local{4}});
}

void use_argument(Fixture& test, std::size_t wanted) {
  const auto kernel = test.kernel();
  const auto size = size_for_argument(test, kernel);
  std::size_t usable = 0;
  for (auto words = wanted, too_many = wanted + 1; usable + 1 < too_many;
       words = (usable + too_many) / 2) {
    test.in_case(text::format("{} bytes", 4 * words), [&] {
      const auto filling = fill_local(test, kernel, size, words, {words});
      const bool is_right = filling.status.ok() &&
                            test.read(filling.wrong).values() == std::vector<cl_uint>(2 * size);
      (is_right ? usable : too_many) = words;
    });
  }
  if (usable > 0) test.fact("local_memory_bytes", 4 * usable);

  const auto filling = fill_local(test, kernel, size, wanted, {wanted});
  if (!filling.status.ok()) {
    test.phrase_next(text::format(
        "a local argument of {} bytes is refused ({}): advertised {}, really usable {}", 4 * wanted,
        status_name(filling.status.code()), 4 * all_local_words(test), 4 * usable));
  }
  expect_filled(test, filling, text::format("a local argument of {} bytes", 4 * wanted));
}

void use_declared(Fixture& test) {
  const auto words = most_local_words(test);
  const auto kernel = test.kernel(test.build(sized_source(test, words)), "in_declared");
  expect_filled(
      test, fill_local(test, kernel, group_or_one(test, kernel, local_group).items(), words, {}),
      text::format("a local array of {} bytes", 4 * words));
}

constexpr std::size_t declared_piece = 100;

void use_pieces(Fixture& test) {
  const auto kernel = test.kernel();
  const auto most = std::max(most_local_words(test), 2 * declared_piece);
  const auto words = (most - declared_piece) / 2 | 1U;
  const auto size = group_or_one(test, kernel, local_group).items();
  expect_filled(test, fill_local(test, kernel, size, words, {words, words}),
                text::format("a local array beside two arguments of {} bytes", 4 * words));
}

void ask_local_use(Fixture& test) {
  const auto question = NAMED(CL_KERNEL_LOCAL_MEM_SIZE);
  const auto used =
      test.query<cl_ulong>(cl::GetKernelWorkGroupInfo, test.kernel(), test.device(), question);
  test.expect_between(used, 4 * declared_piece, 4 * all_local_words(test),
                      "CL_KERNEL_LOCAL_MEM_SIZE with a local array of 400 bytes");
}

// The kernel touches little of it, but some GPUs hang on the request alone.
void ask_for_too_much(Fixture& test) {
  const auto kernel = test.kernel();
  const auto size = size_for_argument(test, kernel);
  test.in_case("twice the advertised local memory", [&] {
    const auto filling = fill_local(test, kernel, size, size, {2 * all_local_words(test)});
    if (filling.status.ok()) {
      test.expect_all(test.read(filling.wrong), 0, "overwritten words, by work-item");
    } else {
      test.expect_untouched(test.read(filling.wrong), "the output of a refused launch");
    }
  });
}

}  // namespace

void add_local_memory_limits(Catalog& catalog) {
  const auto in_argument = separate_limits_kernel("in_argument");
  const auto add = [&](const std::string& name, const std::string& summary,
                       const std::function<void(Fixture&)>& body, const text::Strings& after = {}) {
    catalog.add({.id = "limits.local." + name,
                 .summary = summary,
                 .spec = spec::api("CL_DEVICE_LOCAL_MEM_SIZE"),
                 .advice = "Use less local memory than is advertised: the driver may need some.",
                 .after = after,
                 .kernel = in_argument},
                body);
  };
  const text::Strings most{"limits.local.nearly-all"};
  add("nearly-all", "a local argument may take nearly all of the advertised local memory",
      [](Fixture& test) { use_argument(test, most_local_words(test)); });
  add(
      "all", "a local argument may be as large as the advertised local memory",
      [](Fixture& test) { use_argument(test, all_local_words(test)); }, most);
  catalog.add({.id = "limits.local-pieces",
               .summary = "local arguments and a local array share the memory without overlapping",
               .spec = spec::c("local-or-local"),
               .advice = "Pass all local memory as one argument, and divide it in the kernel.",
               .after = most,
               .kernel = limits_kernel("in_pieces"),
               .family = "args.local"},
              use_pieces);
  catalog.add({.id = "limits.local.declared",
               .summary = "a local array may take nearly all of the advertised local memory",
               .spec = spec::api("CL_DEVICE_LOCAL_MEM_SIZE"),
               .advice = "Pass large local arrays as arguments.",
               .after = most,
               .kernel = separate_limits_kernel("in_declared")},
              use_declared);
  catalog.add({.id = "limits.local-use-reported",
               .summary = "CL_KERNEL_LOCAL_MEM_SIZE includes the arrays that the kernel declares",
               .spec = spec::api("CL_KERNEL_LOCAL_MEM_SIZE"),
               .advice = "Add up the kernel's local arrays yourself.",
               .kernel = limits_kernel("in_pieces")},
              ask_local_use);
  catalog.add(
      {.id = "limits.local-excess",
       .summary = "asking for too much local memory is refused or works, and does not crash",
       .spec = spec::api("clEnqueueNDRangeKernel"),
       .advice = "Compare with CL_DEVICE_LOCAL_MEM_SIZE first: do not find the limit by trying.",
       .severity = Severity::hazard,
       .after = most,
       .kernel = in_argument,
       .may_hang_a_gpu = true},
      ask_for_too_much);
}

}  // namespace clprobe::probes
