#pragma once

#include <cstddef>

// All the odds of the generator. A change to any of them changes the kernels of every seed.
namespace clprobe::fuzz {

using Percent = std::size_t;

// A whole number, with each as likely as the next.
struct Between {
  std::size_t least;
  std::size_t most;
};

struct Policy {
  // Each kernel leaves out some constructs, so that no common fault masks the others.
  struct Uses {
    Percent barriers = 45;
    Percent branches = 80;
    Percent loops = 65;
    Percent selections = 20;
    Percent jumps = 45;
    Percent arrays = 25;
    Percent members = 15;
    Percent atomics = 12;
    Percent floats = 15;
    Percent pointers = 20;
    Percent calls = 25;
  } uses;

  struct Arithmetic {
    Between more_types;
    Between more_operators;
    Between functions;
    Between results;
    Between depth;
    Percent vectors;
    Percent choices;
  };
  Arithmetic rich{{0, 3}, {0, 9}, {0, 6}, {1, 4}, {2, 4}, 45, 60};
  // Of most kernels with barriers, in which the control flow is what is tested.
  Arithmetic plain{{0, 0}, {0, 2}, {0, 0}, {1, 2}, {1, 1}, 10, 15};
  Percent plain_with_barriers = 80;

  struct Variables {
    Percent unsigned_first_type = 50;
    Percent single_precision = 70;
    Percent floating = 35;
    Percent vector = 70;
    Percent member = 70;
    Percent named_size = 50;
    Percent unsigned_total = 70;
    Between array_length{2, 5};
    Between argument_value{0, 4};
  } variables;

  struct Range {
    Percent one_dimension = 80;
    Between more_dimensions{2, 3};
    Between side_of_group{1, 3};  // with more dimensions
    Between groups{1, 2};
  } range;

  struct Statements {
    Between in_kernel{4, 17};
    Between in_kernel_with_barriers{4, 15};
    Between in_block{1, 3};
    Percent divergent_tail = 40;
    Percent outer_wait = 20;
    Percent inner_wait = 40;
    Percent exchange = 70;  // rather than a bare barrier
    // Out of one of these two totals. The rest are atomics and assignments.
    std::size_t total = 130;
    std::size_t total_with_barriers = 80;
    std::size_t branch = 28;
    std::size_t loop = 18;
    std::size_t selection = 10;
    std::size_t call = 10;
    Percent atomic = 30;
    Percent adding_atomic = 60;
    Percent keeps_old_value = 60;
  } statements;

  struct Exchange {
    Percent local_memory = 80;
    Percent stores_to_own_place = 70;
    Percent stores_variable = 60;
    Percent assignment_before_barrier = 20;
    Percent reads_permuted = 80;
    Percent shifts_by_one = 60;
    Percent keeps_old_value = 70;
    Percent closing_barrier = 40;
  } exchange;

  struct Loops {
    Percent uniform = 65;
    Percent constant_bound = 35;
    Between constant{1, 3};
    Percent argument_bound = 40;
    // Out of the total. The rest count up.
    std::size_t total = 10;
    std::size_t do_while = 2;
    std::size_t doubling = 2;
    std::size_t halving = 1;
  } loops;

  struct Branches {
    Percent uniform = 30;
    Percent uniform_among_barriers = 65;
    Percent jump = 15;
    Percent jump_in_loop = 50;
    Percent otherwise = 40;
    Between cases{2, 4};
    Percent break_after_case = 75;
  } branches;

  struct Expressions {
    Percent early_leaf = 10;
    Percent literal = 22;
    Percent known_value = 25;
    Percent constant_index = 50;
    Percent through_pointer = 15;
    Percent one_lane = 20;
    Percent unswizzled = 80;
    Percent narrow_operands = 50;
    Percent constant_divisor = 50;
    // Out of the total. The rest are operations.
    std::size_t total = 100;
    std::size_t saturation = 5;
    std::size_t conversion = 9;
    std::size_t choice = 8;
    std::size_t call = 5;
    std::size_t vector_of_parts = 6;
    std::size_t from_float = 12;
  } expressions;

  struct Conditions {
    Percent logical = 20;
    // Out of the total. The rest compare integers.
    std::size_t total = 10;
    std::size_t on_known_value = 3;
    std::size_t on_remainder = 4;
    std::size_t on_floats = 1;
    Between compared_with{0, 3};
    Between modulus{2, 4};
  } conditions;
};

inline constexpr Policy policy;

}  // namespace clprobe::fuzz
