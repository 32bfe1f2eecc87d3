// Barriers in branches, loops and calls, always reached by the whole group. Drivers for CPUs have
// to cut a kernel apart at each of them.
#include <algorithm>

#include "../group_sizes.hpp"
#include "kernels/barrier.hpp"
#include "patterns.hpp"

namespace clprobe::probes {
namespace {

const Source& flow_source() {
  static const Source source = kernels::barrier::control_flow;
  return source;
}

void loop_unevenly(Team& t, cl_uint shift) {
  t.each([&](cl_uint v, cl_uint me) {
    for (cl_uint j = 0; j < (me + shift) % 4; ++j) v = 3 * v + j;
    return v;
  });
}

void switch_on_n(Team& t) {
  if (t.n == 0) t.step(1);
  if (t.n == 1) {
    t.triple();
    t.step(2);
  }
  if (t.n == 1 || t.n == 2) t.step(3);
  if (t.n > 2) t.each([](cl_uint v, cl_uint) { return v + 7; });
}

void add_branches(Catalog& catalog) {
  add_patterns(catalog, flow_source(),
               "Move the barrier out of the switch, though it is valid there.",
               {{.id = "control-flow.switch",
                 .summary = "a barrier works in a uniform switch",
                 .kernel = "in_switch",
                 .model = switch_on_n,
                 .company = Company::several,
                 .subject = "a barrier in a switch, where a whole group takes the same case"},
                {.id = "control-flow.group-of-one",
                 .summary = "a barrier works in a switch in a group of one",
                 .kernel = "in_switch",
                 .model = switch_on_n,
                 .company = Company::alone,
                 .subject = "a barrier in a switch, in a group of one"}});
  add_patterns(
      catalog, flow_source(), "Move the barrier out of the branch, though it is valid there.",
      {{"control-flow.if", "a barrier works under a condition on an argument", "in_if",
        [](Team& t) {
          if (t.n % 2 == 1) t.step(1);
        }},
       {"control-flow.if-else", "groups may take different branches, each with barriers",
        "in_both_branches",
        [](Team& t) {
          if ((t.group + t.n) % 2 == 0) return t.step(1);
          t.triple();
          t.step(2);
          t.step(3);
        }},
       {.id = "control-flow.else-if",
        .summary = "a barrier works in the second arm of an else-if chain",
        .kernel = "in_else_if",
        .model =
            [](Team& t) {
              if (t.n == 2) t.add_ids();
              if (t.n == 3) t.step(1);
            },
        .subject = "a barrier in a uniform else-if"},
       {.id = "control-flow.nested-if",
        .summary = "a nested branch with a barrier may stand beside a divergent one",
        .kernel = "beside_divergent_branch",
        .model =
            [](Team& t) {
              t.step(1);
              if (t.n == 3) return t.step(2);
              t.each(
                  [&](cl_uint v, cl_uint me) { return t.n % 2 == 1 && me % 3 == 1 ? 3 * v : v; });
            },
        .subject = "a barrier in a nested if, when its else is for only some work-items"},
       {.id = "control-flow.one-group",
        .summary = "one group may pass barriers that all the others leave out",
        .kernel = "in_one_group",
        .model =
            [](Team& t) {
              if (t.group != 1) return;
              t.step(t.n);
              t.step(1);
            },
        .subject = "barriers that one group passes and the others skip"},
       {.id = "control-flow.divergent-tail",
        .summary = "a loop of differing lengths may follow a conditional barrier in a loop",
        .kernel = "before_divergent_loop",
        .model =
            [](Team& t) {
              for (cl_uint i = 0; i < 2 && t.n == 2; ++i) {
                t.step(1);
                loop_unevenly(t, 0);
              }
            },
        .subject = "an uneven loop after a barrier in a uniform if"},
       {"control-flow.uniform-data",
        "a barrier works under a condition that only the data make uniform", "seemingly_divergent",
        [](Team& t) { t.step(t.n); }},
       {"control-flow.return-before", "a whole group may return before a barrier", "after_return",
        [](Team& t) {
          if (t.group != t.n) t.step(1);
        }},
       {"control-flow.return-after", "some work-items may return after the last barrier",
        "before_return", [](Team& t) {
          t.step(1);
          t.each([&](cl_uint v, cl_uint me) { return me % 4 < t.n ? v : 3 * v; });
        }}});
}

void add_loops(Catalog& catalog) {
  const text::Strings plain{"barrier.loop.counted"};
  add_patterns(
      catalog, flow_source(),
      "Rewrite the valid loop as a plain counted one, with its barriers at the top level.",
      {{"loop.counted", "a barrier works in a loop that runs any number of times, or never",
        "in_loop", [](Team& t) { t.steps(t.n); }},
       {"loop.nested", "a barrier works in a loop whose length depends on an outer loop",
        "in_nested_loops",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            t.steps(i);
            t.add_ids();
          }
        },
        plain},
       {"loop.conditional", "a barrier may be left out of some iterations", "in_if_in_loop",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            if ((i + t.group) % 2 == 1) t.step(i);
            t.add_ids();
          }
        },
        plain},
       {"loop.break", "a loop may be left between two barriers", "loop_with_break",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            t.step(i);
            t.triple();
            t.step(9);
          }
          t.step(t.n);
        },
        plain},
       {"loop.continue", "a loop with barriers may have two ways back to its start",
        "loop_with_continue",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            t.step(i);
            if (i % 2 == 0) continue;
            t.add_ids();
            t.step(9);
          }
        },
        plain},
       {"loop.return", "a whole group may return from a loop with barriers", "loop_with_return",
        [](Team& t) {
          t.steps(std::min(t.n, t.group + 2));
          if (t.n < t.group + 2) t.triple();
        },
        plain},
       {"loop.goto", "a barrier works in a loop that is made of gotos", "loop_by_goto",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            t.step(i);
            t.add_ids();
          }
          t.step(t.n);
        },
        plain},
       {"loop.divergent-inner", "work-items may loop for different lengths between barriers",
        "around_divergent_loop",
        [](Team& t) {
          for (cl_uint i = 0; i < t.n; ++i) {
            loop_unevenly(t, i);
            t.step(i);
          }
        },
        plain},
       {"loop.local-flag", "a loop may run until one work-item clears a flag in local memory",
        "loop_on_local_flag", [](Team& t) { t.steps(t.n + 1); }, plain}});
  add_patterns(catalog, flow_source(), "Round the global size up to whole groups.",
               {{.id = "non-uniform",
                 .summary = "a barrier works in a last group that is smaller than the others",
                 .kernel = "in_loop",
                 .model = [](Team& t) { t.steps(t.n); },
                 .after = plain,
                 .needs = {non_uniform_groups()},
                 .newest_standard = true,
                 .ragged = true}});
}

void add_calls(Catalog& catalog) {
  const text::Strings plain{"barrier.call.function", "barrier.loop.counted"};
  add_patterns(
      catalog, flow_source(), "Put the barrier in the kernel itself, with a macro if need be.",
      {{"call.function", "a barrier works in a function that is called twice", "in_function",
        [](Team& t) {
          t.step(t.n);
          t.step(1);
        }},
       {"call.nested", "a barrier works two calls deep, in a function that is not inlined",
        "in_nested_call",
        [](Team& t) {
          t.steps(t.n);
          t.steps(1);
        },
        plain},
       {"call.short-circuit", "a function with a barrier may be the right side of a uniform &&",
        "in_condition",
        [](Team& t) {
          if (t.n <= 1) return;
          t.step(1);
          t.each([](cl_uint v, cl_uint me) { return v % 8 < 4 ? v + me : v; });
        },
        plain},
       {.id = "call.kernel",
        .summary = "a barrier works in a kernel that another one calls",
        .kernel = "in_called_kernel",
        .model = [](Team& t) { t.steps(t.n + 1); },
        .after = plain,
        .parts = {"in_loop"}}});
}

}  // namespace

void add_barrier_control_flow(Catalog& catalog) {
  add_branches(catalog);
  add_loops(catalog);
  add_calls(catalog);
}

}  // namespace clprobe::probes
