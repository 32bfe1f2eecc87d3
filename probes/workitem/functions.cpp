// What each work-item function answers, for every kind of index and range.
#include "../battery.hpp"
#include "../group_sizes.hpp"
#include "idioms.hpp"
#include "questions.hpp"

namespace clprobe::probes {
namespace {

text::Strings operator+(text::Strings first, const text::Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const text::Strings ids{"get_global_id", "get_local_id", "get_group_id"};
const text::Strings sizes{"get_local_size", "get_global_size", "get_num_groups"};
const text::Strings basics = ids + sizes;
const text::Strings linear_ids{"get_global_linear_id", "get_local_linear_id"};

const Range line{.global = 12, .local = 4};
const Range plane{.global = {8, 9}, .local = {2, 3}};
const Range box{.global = {4, 9, 10}, .local = {2, 3, 5}};

Range from(Range range, const Extent& offset) {
  range.offset = offset;
  return range;
}

void add_dimensions(Catalog& catalog) {
  const auto all = basics + text::Strings{"get_work_dim"};
  const std::string advice = "Launch in one dimension, and work out the coordinates yourself.";
  add_question(catalog,
               {.id = "workitem.dimensions.2d",
                .summary = "ids and sizes are right in two dimensions",
                .advice = advice},
               {.functions = all, .range = plane, .asked = {0, 1}});
  add_question(catalog,
               {.id = "workitem.dimensions.3d",
                .summary = "ids and sizes are right in three dimensions",
                .advice = advice},
               {all, box});
  for (const auto& [name, indexing] : {std::pair("constant", constant), {"run-time", run_time}}) {
    add_question(
        catalog,
        {.id = text::format("workitem.unused-dimension.{}", name),
         .summary = text::format("an unused dimension has id 0 and size 1, by a {} index", name),
         .advice = "Launch in three dimensions, with a size of 1 in those you do not use."},
        {basics, line, indexing, {1, 2}});
  }
}

void add_indices(Catalog& catalog) {
  const std::string advice = "Call the work-item functions with the constants 0, 1 and 2.";
  const auto add = [&](const std::string& id, const std::string& how, const Question& question) {
    add_question(catalog,
                 {.id = "workitem." + id,
                  .summary = "ids and sizes are right " + how,
                  .subject = "ids and sizes " + how,
                  .advice = advice,
                  .after = {"workitem.dimensions.3d"},
                  .trigger = "dimension-in-loop > variable-dimension dimension-in-loop"},
                 question);
  };
  add("run-time-index.uniform", "with an index that is read at run time", {basics, box, run_time});
  add("run-time-index.varying", "with an index that differs between work-items",
      {basics, box, varying});
  add("loop-index.1d", "in a loop over the dimensions, in a 1D launch",
      {basics, line, constant, {0}, "ask_in_loop"});
  add("loop-index.3d", "in a loop over the dimensions, in a 3D launch",
      {basics, box, constant, {0, 1, 2}, "ask_in_loop"});
}

void add_out_of_range(Catalog& catalog) {
  const auto add = [&](const std::string& id, const std::string& summary, const Question& question,
                       const text::Strings& after = {}) {
    add_question(
        catalog,
        {.id = "workitem.out-of-range." + id,
         .summary = summary,
         .advice = "For an index above 2, supply the answer yourself: 1 for a size, 0 for an id.",
         .after = after,
         .trigger = "variable-dimension dimension-in-loop"},
        question);
  };
  const auto zeros = ids + text::Strings{"get_global_offset"};
  add("sizes", "sizes are 1 for a constant index above 2", {sizes, line, constant_beyond});
  add("ids", "ids and offsets are 0 for a constant index above 2", {zeros, line, constant_beyond},
      {"workitem.out-of-range.sizes"});
  add("run-time-sizes", "sizes are 1 for a run-time index above 2", {sizes, line, run_time_beyond});
  add("run-time-ids", "ids and offsets are 0 for a run-time index above 2",
      {zeros, line, run_time_beyond});
}

void add_offsets(Catalog& catalog) {
  const auto all = basics + text::Strings{"get_global_offset"};
  const std::string advice = "Launch without an offset, and add it in the kernel.";
  add_question(catalog,
               {.id = "workitem.offset.1d",
                .summary = "a global offset moves the global ids, and nothing else",
                .advice = advice},
               {.functions = all, .range = from(line, 1001), .asked = {0}});
  add_question(catalog,
               {.id = "workitem.offset.3d",
                .summary = "each dimension has its own global offset",
                .advice = advice,
                .after = {"workitem.dimensions.3d"}},
               {all, from(box, {7, 0, 70001})});
}

void add_linear_ids(Catalog& catalog) {
  const std::string advice = "Compute linear ids from the ids and sizes of each dimension.";
  const auto all = linear_ids + text::Strings{"get_enqueued_local_size"};
  add_question(catalog,
               {.id = "workitem.linear-id.3d",
                .summary = "linear ids and enqueued sizes are right in three dimensions",
                .advice = advice,
                .after = {"workitem.dimensions.3d"},
                .trigger = "get_*_linear_id("},
               {all, box});
  add_question(catalog,
               {.id = "workitem.linear-id.offset",
                .summary = "linear ids leave out the global offset",
                .advice = advice,
                .after = {"workitem.offset.3d"},
                .trigger = "get_*_linear_id("},
               {linear_ids, from(box, {7, 2, 11})});
}

void add_non_uniform(Catalog& catalog) {
  const auto add = [&](const std::string& id, const std::string& summary,
                       const Question& question) {
    add_question(catalog,
                 {.id = "workitem.non-uniform." + id,
                  .summary = summary,
                  .spec = spec::api("clEnqueueNDRangeKernel"),
                  .advice = "Round the global size up to whole groups, and return early.",
                  .needs = {non_uniform_groups()}},
                 question);
  };
  const auto all = basics + text::Strings{"get_enqueued_local_size"};
  const Range ragged{.global = {5, 7, 8}, .local = box.local};
  add("1d", "the last group is smaller if the size does not divide", {all, {14, 4}});
  add("short", "a range may be smaller than one group", {all, {3, 4}});
  add("3d", "groups may be smaller in all three dimensions, with an offset",
      {all, from(ragged, {3, 1, 9})});
  add("linear-id", "linear ids follow the real size of a smaller group", {linear_ids, ragged});
}

void add_driver_chosen(Catalog& catalog) {
  for (const auto& [name, global] : {std::pair("1d", Extent(97)), {"3d", Extent(4, 9, 10)}}) {
    add_question(
        catalog,
        {.id = text::format("workitem.driver-chosen.{}", name),
         .summary = text::format(
             "a {}D group size that the driver chooses divides the range, and fits the ids",
             global.sizes.size()),
         .spec = spec::api("clEnqueueNDRangeKernel"),
         .advice = "Choose the local size yourself."},
        {basics, {.global = global}});
  }
}

}  // namespace

void add_workitem(Catalog& catalog) {
  add_function_controls(catalog);
  add_dimensions(catalog);
  add_indices(catalog);
  add_out_of_range(catalog);
  add_offsets(catalog);
  add_linear_ids(catalog);
  add_non_uniform(catalog);
  add_driver_chosen(catalog);
  add_workitem_idioms(catalog);
}

}  // namespace clprobe::probes
