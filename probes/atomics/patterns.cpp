// What programs build from atomics: counters, allocators, histograms, flags and hand-overs.
#include <algorithm>
#include <numeric>

#include "calls.hpp"

namespace clprobe::probes::atomics {
namespace {

constexpr cl_uint first_ticket = 1000;
constexpr const char* second_kernel_advice =
    "Combine within each group first, and the groups' results in a second kernel.";

// The probe's kernel, and the size of its groups.
struct Launcher {
  explicit Launcher(Fixture& on)
      : test(on), kernel(on.kernel()), size(std::min(on.group_limit(kernel), largest_group)) {}

  void run(const std::vector<Argument>& arguments, std::size_t groups = 1) const {
    test.run(kernel, {.global = groups * size, .local = size}, arguments);
  }

  Fixture& test;
  Kernel kernel;
  std::size_t size;
};

void expect_tickets(Fixture& test, const Host<cl_uint>& tickets, std::size_t first,
                    const char* what) {
  test.sort(tickets);
  test.expect_equal(tickets, ramp<cl_uint>(tickets.size(), static_cast<cl_uint>(first)), what);
}

void take_tickets(Fixture& test, std::size_t launches) {
  const Launcher launcher(test);
  const auto counter = test.buffer<cl_uint>({first_ticket});
  for (std::size_t i = 0; i < launches; ++i) {
    const auto tickets = test.output<cl_uint>(launcher.size);
    launcher.run({counter, tickets});
    expect_tickets(test, test.read(tickets), first_ticket + i * launcher.size,
                   "the sorted results of incrementing a counter");
  }
  test.expect_all(test.read(counter), static_cast<cl_uint>(first_ticket + launches * launcher.size),
                  "the counter");
}

void count_up(Fixture& test, std::size_t groups, cl_uint rounds, int launches) {
  const Launcher launcher(test);
  const auto increments = static_cast<cl_uint>(groups * launcher.size * rounds);
  for (int i = 0; i < launches; ++i) {
    const auto counter = test.buffer<cl_uint>({0});
    launcher.run({counter, rounds}, groups);
    test.expect_all(test.read(counter), increments,
                    text::format("a counter that {} groups increment", groups));
  }
}

void swap_with_last(Fixture& test) {
  const Launcher launcher(test);
  const auto values = test.buffer(ramp<cl_uint>(launcher.size + 1, first_ticket));
  launcher.run({values});
  const auto swapped = test.read(values);
  test.expect_between(swapped.slice(launcher.size, 1), first_ticket,
                      static_cast<cl_uint>(first_ticket + launcher.size - 1), "the shared cell");
  expect_tickets(test, swapped, first_ticket, "the sorted values after the exchanges");
}

void reserve(Fixture& test) {
  const Launcher launcher(test);
  const auto wanted =
      tabulate<cl_uint>(launcher.size, [](std::size_t i) { return (i * 3 + 2) % 5; });
  std::vector<cl_uint> expected;
  for (cl_uint i = 0; i < wanted.size(); ++i) expected.insert(expected.end(), wanted[i], i);
  const auto capacity = static_cast<cl_uint>(expected.size());
  const auto used = test.buffer<cl_uint>({0});
  const auto owners = test.output<cl_uint>(capacity);
  launcher.run({used, test.buffer(wanted), owners, capacity});
  test.expect_all(test.read(used), capacity, "the number of slots reserved");
  const auto found = test.read(owners);
  test.sort(found);
  test.expect_equal(found, expected, "the sorted owners of the slots");
}

void histogram(Fixture& test) {
  const auto samples = scattered<cl_uint>(1000);
  std::vector<cl_uint> expected(16);
  for (const auto sample : samples) ++expected[sample >> 28U];
  const auto totals = test.output<cl_uint>(expected.size());
  Launcher(test).run({test.buffer(samples), totals, static_cast<cl_uint>(samples.size())});
  test.expect_equal(test.read(totals), expected, "the histogram's bin");
}

void last_sums_up(Fixture& test, std::size_t groups) {
  const Launcher launcher(test);
  const auto terms = scattered<cl_uint>(groups * launcher.size);
  const auto sum = test.output<cl_uint>(1);
  launcher.run({test.buffer<cl_uint>({0}), test.buffer(terms), test.output<cl_uint>(terms.size()),
                sum, test.choice()},
               groups);
  test.expect_all(test.read(sum), std::accumulate(terms.begin(), terms.end(), cl_uint{0}),
                  "the sum of what the last work-item to arrive sees");
}

void count_from(Fixture& test, const std::vector<const char*>& counters) {
  const Launcher launcher(test);
  const auto tickets = test.output<cl_uint>(counters.size() * launcher.size);
  launcher.run({tickets, first_ticket});
  const auto all = test.read(tickets);
  for (std::size_t i = 0; i < counters.size(); ++i) {
    expect_tickets(test, all.slice(i * launcher.size, launcher.size), first_ticket, counters[i]);
  }
}

void contend_for_flag(Fixture& test) {
  const Launcher launcher(test);
  const auto was_set = test.output<cl_uint>(2 * launcher.size);
  launcher.run({test.buffer<cl_uint>({1}), was_set, test.choice()});
  const auto answers = test.read(was_set);
  const auto one_winner = tabulate<cl_uint>(launcher.size, [](std::size_t i) { return i > 0; });
  for (const std::size_t first : {std::size_t{0}, launcher.size}) {
    const auto turn = answers.slice(first, launcher.size);
    test.sort(turn);
    test.expect_equal(turn, one_winner, "the sorted results of atomic_flag_test_and_set");
  }
}

void try_to_swap(Fixture& test, cl_int choice) {
  const Launcher launcher(test);
  const auto held = ramp<cl_uint>(launcher.size, first_ticket);
  for (const bool matches : {true, false}) {
    test.in_case(matches ? "with the right expectation" : "with a wrong expectation", [&] {
      const auto cells = test.buffer(held);
      const auto expected = test.buffer(matches ? held : ramp<cl_uint>(launcher.size));
      const auto swapped = test.output<cl_uint>(launcher.size);
      launcher.run({cells, expected, swapped, choice});
      test.expect_all(test.read(swapped), matches ? 1 : 0, "the result of the compare-exchange");
      test.expect_equal(test.read(expected), held, "the expectation afterwards");
      test.expect_equal(test.read(cells), matches ? ramp<cl_uint>(launcher.size, 0, 0) : held,
                        "the cell");
    });
  }
}

void add_counters(Catalog& catalog, const Programs& programs) {
  catalog.add({.id = "atomics.across-launches",
               .summary = "a counter carries on from one launch to the next",
               .spec = spec::c("atomic-legacy"),
               .advice = "Read the counter after each launch, and write it back before the next.",
               .after = {"atomics.counter"},
               .kernel = programs.legacy.kernel("take_ticket")},
              [](Fixture& test) { take_tickets(test, 10); });
  for (const bool deep : {false, true}) {
    const auto body = [deep](Fixture& test) {
      deep ? count_up(test, 64, 64, 8) : count_up(test, 16, 16, 2);
    };
    const std::string how_long = deep ? ", over millions of increments" : "";
    catalog.add({.id = deep ? "atomics.across-groups.long" : "atomics.across-groups",
                 .summary = "atomic_inc loses no update from other groups, although it promises "
                            "that only within a group" +
                            how_long,
                 .spec = spec::c("atomic-legacy"),
                 .advice = second_kernel_advice,
                 .severity = Severity::hazard,
                 .after = {"atomics.inc"},
                 .kernel = programs.legacy.kernel("count_up"),
                 .deep = deep},
                body);
    catalog.add(
        {.id = deep ? "atomics.across-groups.c11-long" : "atomics.across-groups.c11",
         .summary = "a counter at device scope loses no update from other groups" + how_long,
         .spec = spec::c("memory-scope"),
         .advice = second_kernel_advice,
         .needs = {needs::feature("__opencl_c_atomic_scope_device")},
         .after = {"atomics.c11-form.device-scope"},
         .kernel = programs.c11.kernel("count_up"),
         .deep = deep},
        body);
  }
}

void add_legacy_patterns(Catalog& catalog, const Programs& programs) {
  catalog.add({.id = "atomics.exchange-chain",
               .summary = "work-items that exchange values at one cell lose none and copy none",
               .spec = spec::c("atomic-legacy"),
               .advice = "Exchange in a loop of atomic_cmpxchg.",
               .after = {"atomics.exchange"},
               .kernel = programs.legacy.kernel("swap_with_last")},
              swap_with_last);
  catalog.add(
      {.id = "atomics.reserve",
       .summary = "ranges of different sizes, reserved with atomic_add in a branch, neither "
                  "overlap nor leave gaps",
       .spec = spec::c("atomic-legacy"),
       .advice = "Work out the ranges with a prefix sum.",
       .after = {"atomics.add"},
       .kernel = programs.legacy.kernel("reserve")},
      reserve);
  catalog.add({.id = "atomics.histogram",
               .summary = "a histogram in local memory counts every sample",
               .spec = spec::c("atomic-legacy"),
               .advice = "Keep the bins in global memory.",
               .after = {"atomics.inc"},
               .kernel = programs.legacy.kernel("histogram")},
              histogram);
}

void add_fences(Catalog& catalog, const Programs& programs) {
  const auto add = [&](const char* section, std::size_t groups, const char* means, bool is_c11,
                       std::vector<Need> claimed) {
    catalog.add(
        {.id = std::string("atomics.fence.") + section,
         .summary = text::format("stores are published by {}", means),
         .spec = spec::c(is_c11 ? "fences" : "legacy-mem-fence-functions"),
         .advice = "Hand data over at a barrier, or from one kernel to the next.",
         .needs = std::move(claimed),
         .after = {is_c11 ? "atomics.add.c11" : "atomics.exchange"},
         .kernel = (is_c11 ? programs.c11 : programs.legacy).kernel("last_sums_up", {section})},
        [=](Fixture& test) { last_sums_up(test, groups); });
  };
  // OpenCL 2.x has every kind of fence, and no query for them.
  const auto fences = [](const char* flag) -> Need {
    const auto listed = needs::property("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", flag);
    return {listed.what, [listed](const Claims& claims) {
              return claims.api_version() < version(3, 0) || listed.is_met(claims);
            }};
  };
  const auto device_scope = needs::feature("__opencl_c_atomic_scope_device");
  add("full", 1, "mem_fence", false, {});
  add("read-write", 1, "write_mem_fence and read_mem_fence", false, {});
  add("work-group", 1, "release and acquire fences within a group", true, {needs::opencl_c(2, 0)});
  add("device", 16, "fences at device scope, across groups", true,
      {device_scope, fences("CL_DEVICE_ATOMIC_SCOPE_DEVICE")});
  add("seq-cst", 1, "sequentially consistent fences", true,
      {needs::feature("__opencl_c_atomic_order_seq_cst"),
       fences("CL_DEVICE_ATOMIC_ORDER_SEQ_CST")});
  add("by-order", 16, "an acquire-release operation alone, across groups", true,
      {device_scope, needs::feature("__opencl_c_atomic_order_acq_rel")});
}

void add_c11_objects(Catalog& catalog, const Programs& programs) {
  const auto has_c11 = needs::opencl_c(2, 0);
  catalog.add({.id = "atomics.init",
               .summary = "atomic_init gives a local atomic its first value",
               .spec = spec::c("the-atomic_init-function"),
               .advice = "Use atomic_store_explicit instead.",
               .needs = {has_c11},
               .after = {"atomics.add.c11"},
               .kernel = programs.c11.kernel("count_from")},
              [](Fixture& test) { count_from(test, {"the sorted values of the counter"}); });
  catalog.add({.id = "atomics.pointer-sized",
               .summary = "an atomic_size_t and an atomic_uintptr_t can be added to",
               .spec = spec::c("atomic-integer-and-floating-point-types"),
               .advice = "Use atomic_uint or atomic_ulong.",
               .needs = {has_c11, needs::extension("cl_khr_int64_base_atomics"),
                         needs::extension("cl_khr_int64_extended_atomics")},
               .after = {"atomics.init", "atomics.add.c11-64"},
               .kernel = programs.c11.kernel("count_in_pointer_sizes")},
              [](Fixture& test) {
                count_from(test, {"the sorted values of the atomic_size_t",
                                  "the sorted values of the atomic_uintptr_t"});
              });
  catalog.add(
      {.id = "atomics.expected-value",
       .summary = "a compare-exchange says whether it swapped, and updates the expected value",
       .spec = spec::c("atomic_compare_exchange"),
       .advice = "Use atomic_cmpxchg.",
       .needs = {has_c11},
       .after = {"atomics.compare-exchange.c11"},
       .kernel = programs.c11.kernel("try_to_swap", {"expected-private"})},
      [](Fixture& test) { try_to_swap(test, test.choice()); });
  // In a program of its own, as it fails to build on common drivers.
  auto elsewhere = programs.c11.kernel("try_to_swap", {"expected-local", "expected-global"});
  elsewhere.source = Source::joined("atomics/expected-elsewhere", {elsewhere.source});
  catalog.add(
      {.id = "atomics.expected-value.not-private",
       .summary = "a compare-exchange's expected value may lie in local or global memory",
       .spec = spec::c("atomic_compare_exchange"),
       .advice = "Keep the expected value of atomic_compare_exchange in a private variable.",
       .needs = {has_c11},
       .after = {"atomics.expected-value"},
       .kernel = elsewhere},
      [](Fixture& test) {
        test.in_case("in local memory", [&] { try_to_swap(test, test.choice("expected-local")); });
        test.in_case("in global memory",
                     [&] { try_to_swap(test, test.choice("expected-global")); });
      });
  for (const auto& space : text::Strings{"global", "local"}) {
    catalog.add({.id = "atomics.flag." + space,
                 .summary = "one work-item wins an atomic_flag in " + space +
                            " memory each time that it is cleared",
                 .spec = spec::c("atomic_flag"),
                 .advice = "Use atomic_exchange_explicit on an atomic_uint.",
                 .needs = {has_c11},
                 .after = {"atomics.exchange.c11"},
                 .kernel = programs.c11.kernel("contend_for_flag", {space})},
                contend_for_flag);
  }
}

text::Strings names(const text::Strings& prefixes, const char* stems,
                    const text::Strings& suffixes) {
  text::Strings all;
  for (const auto& prefix : prefixes) {
    for (const auto& stem : text::words(stems)) {
      for (const auto& suffix : suffixes)
        all.push_back(text::format("{}{}{}", prefix, stem, suffix));
    }
  }
  return all;
}

}  // namespace

void add_controls(Catalog& catalog, const Programs& programs) {
  const auto once = [](Fixture& test) { take_tickets(test, 1); };
  catalog.add(
      {.id = "atomics.counter",
       .summary = "atomic_inc hands each work-item of a group a number of its own",
       .subject = "a counter that uses atomic_inc",
       .spec = spec::c("atomic-legacy"),
       .advice =
           "Do without atomics on this device: store each work-item's result, and combine the "
           "results in a second kernel.",
       .needs = {needs::opencl_c(1, 1)},
       .kernel = programs.legacy.kernel("take_ticket"),
       .controls =
           names({"atomic_", "atom_"}, "add sub inc dec xchg cmpxchg min max and or xor", {""}),
       .fact = "atomics32"},
      once);
  catalog.add({.id = "atomics.counter.c11",
               .summary = "a relaxed atomic_fetch_add_explicit, which every OpenCL C 3.0 device "
                          "has, hands each work-item of a group a number of its own",
               .spec = spec::c("atomic_fetch_key"),
               .advice = "Use the OpenCL C 1.x functions, such as atomic_add.",
               .needs = {needs::opencl_c(2, 0)},
               .after = {"atomics.counter"},
               .kernel = programs.c11.kernel("take_ticket"),
               .controls = names({"atomic_"},
                                 "fetch_add fetch_sub fetch_min fetch_max fetch_and fetch_or "
                                 "fetch_xor load store exchange compare_exchange_strong "
                                 "compare_exchange_weak",
                                 {"", "_explicit"})},
              once);
}

void add_patterns(Catalog& catalog, const Programs& programs) {
  add_counters(catalog, programs);
  add_legacy_patterns(catalog, programs);
  add_fences(catalog, programs);
  add_c11_objects(catalog, programs);
}

}  // namespace clprobe::probes::atomics
