#include <algorithm>

#include "group_sizes.hpp"
#include "limits.hpp"

namespace clprobe::probes {
namespace {

constexpr std::size_t local_group = 32;

std::size_t all_local_words(const Rig& rig) {
  return claimed_words(rig, "CL_DEVICE_LOCAL_MEM_SIZE");
}

// Leaves the driver some room of its own.
std::size_t most_local_words(const Rig& rig) {
  const auto all = all_local_words(rig);
  return all - std::min<std::size_t>(256, all / 4);
}

struct Filling {
  Status status;
  Buffer<cl_uint> wrong;
};

// Two groups fill `words` of each piece of local memory. Each local argument has `room` words.
Filling fill_local(Rig& rig, const Kernel& kernel, std::size_t size, std::size_t words,
                   const std::vector<std::size_t>& room) {
  const auto wrong = rig.output<cl_uint>(2 * size);
  const std::vector<Argument> leading{wrong, static_cast<cl_uint>(size),
                                      static_cast<cl_uint>(words)};
  for (std::size_t i = 0; i < room.size(); ++i) {
    const auto status = rig.try_call(cl::SetKernelArg, kernel, leading.size() + i,
                                     room[i] * sizeof(cl_uint), nullptr);
    if (!status.ok()) return {status, wrong};
  }
  return {rig.try_run(kernel, groups_of(size, 2), leading), wrong};
}

void expect_filled(Rig& rig, const Filling& filling, const std::string& what) {
  rig.judge_as(Severity::hazard);
  rig.expect_success(filling.status, what);
  rig.judge_as(Severity::violation);
  rig.expect_all(rig.read(filling.wrong), 0, [&](std::size_t i) {
    return text::format("{}: overwritten words that work-item {} found", what, i);
  });
}

std::size_t size_for_argument(Rig& rig, const Kernel& kernel) {
  return accepted_size(rig, kernel, local_group,
                       {rig.output<cl_uint>(local_group), cl_uint{local_group}, 1U, Local{4}});
}

void use_argument(Rig& rig, std::size_t wanted) {
  const auto kernel = rig.kernel();
  const auto size = size_for_argument(rig, kernel);
  std::size_t usable = 0;
  for (auto words = wanted, too_many = wanted + 1; usable + 1 < too_many;
       words = (usable + too_many) / 2) {
    rig.in_case(text::format("{} bytes", 4 * words), [&] {
      const auto filling = fill_local(rig, kernel, size, words, {words});
      const bool is_right =
          filling.status.ok() && rig.read(filling.wrong).values() == std::vector<cl_uint>(2 * size);
      (is_right ? usable : too_many) = words;
    });
  }
  if (usable > 0) rig.fact("local_memory_bytes", 4 * usable);

  const auto filling = fill_local(rig, kernel, size, wanted, {wanted});
  if (!filling.status.ok()) {
    rig.phrase_next(text::format(
        "a local argument of {} bytes is refused ({}): advertised {}, really usable {}", 4 * wanted,
        status_name(filling.status.code()), 4 * all_local_words(rig), 4 * usable));
  }
  expect_filled(rig, filling, text::format("a local argument of {} bytes", 4 * wanted));
}

void use_declared(Rig& rig) {
  const auto words = most_local_words(rig);
  const auto kernel = rig.kernel(rig.build(sized_source(rig, words)), "in_declared");
  expect_filled(rig,
                fill_local(rig, kernel, group_or_one(rig, kernel, local_group).items(), words, {}),
                text::format("a local array of {} bytes", 4 * words));
}

constexpr std::size_t declared_piece = 100;

void use_pieces(Rig& rig) {
  const auto kernel = rig.kernel();
  const auto most = std::max(most_local_words(rig), 2 * declared_piece);
  const auto words = (most - declared_piece) / 2 | 1U;
  const auto size = group_or_one(rig, kernel, local_group).items();
  expect_filled(rig, fill_local(rig, kernel, size, words, {words, words}),
                text::format("a local array beside two arguments of {} bytes", 4 * words));
}

void ask_local_use(Rig& rig) {
  const auto question = NAMED(CL_KERNEL_LOCAL_MEM_SIZE);
  const auto used =
      rig.query<cl_ulong>(cl::GetKernelWorkGroupInfo, rig.kernel(), rig.device(), question);
  rig.expect_between(used, 4 * declared_piece, 4 * all_local_words(rig),
                     "CL_KERNEL_LOCAL_MEM_SIZE with a local array of 400 bytes");
}

// The kernel touches little of it, so a driver that lets it through does no harm.
void ask_for_too_much(Rig& rig) {
  const auto kernel = rig.kernel();
  const auto size = size_for_argument(rig, kernel);
  rig.in_case("twice the advertised local memory", [&] {
    const auto filling = fill_local(rig, kernel, size, size, {2 * all_local_words(rig)});
    if (filling.status.ok()) {
      rig.expect_all(rig.read(filling.wrong), 0, "overwritten words, by work-item");
    } else {
      rig.expect_untouched(rig.read(filling.wrong), "the output of a refused launch");
    }
  });
}

}  // namespace

void add_local_memory_limits(Catalog& catalog) {
  const auto in_argument = separate_limits_kernel("in_argument");
  const auto add = [&](const std::string& name, const std::string& summary,
                       const std::function<void(Rig&)>& body, const text::Strings& after = {}) {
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
      [](Rig& rig) { use_argument(rig, most_local_words(rig)); });
  add(
      "all", "a local argument may be as large as the advertised local memory",
      [](Rig& rig) { use_argument(rig, all_local_words(rig)); }, most);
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
       .kernel = in_argument},
      ask_for_too_much);
}

}  // namespace clprobe::probes
