// Asks the work-item functions on the device, and works out their answers on the host.
#include "questions.hpp"

#include <algorithm>

#include "../group_sizes.hpp"
#include "kernels/workitem.hpp"

namespace clprobe::probes {
namespace {

// Where a work-item stands in one dimension. The defaults hold for a dimension that is not in use.
struct Axis {
  std::size_t global = 1;
  std::size_t local = 1;
  std::size_t offset = 0;
  std::size_t position = 0;

  std::size_t group() const { return position / local; }
  std::size_t local_id() const { return position % local; }
  std::size_t own_group_size() const { return std::min(local, global - group() * local); }
};
using Place = std::vector<Axis>;

Place place_of(const Range& range, std::size_t slot) {
  Place place;
  for (std::size_t d = 0; d < range.global.sizes.size(); ++d) {
    const auto global = range.global.sizes[d];
    const auto offset = range.offset.sizes.empty() ? 0 : range.offset.sizes[d];
    place.push_back({global, range.local.sizes[d], offset, slot % global});
    slot /= global;
  }
  return place;
}

std::size_t global_linear_id(const Place& place) {
  std::size_t id = 0;
  for (auto a = place.rbegin(); a != place.rend(); ++a) id = id * a->global + a->position;
  return id;
}

std::size_t local_linear_id(const Place& place) {
  std::size_t id = 0;
  for (auto a = place.rbegin(); a != place.rend(); ++a)
    id = id * a->own_group_size() + a->local_id();
  return id;
}

struct Function {
  std::string name;
  Version since;
  const char* substitute;
  // One of these two, as the function takes an index or not.
  std::size_t (*of_axis)(const Axis&);
  std::size_t (*of_place)(const Place&) = nullptr;
};

// In the order of the kernels' rows.
const std::vector<Function>& functions() {
  static const std::vector<Function> table{
      {"get_global_id", 100, "Compute it from the group's id and size and the local id.",
       [](const Axis& a) { return a.offset + a.position; }},
      {"get_local_id", 100, "Take get_global_id modulo the group's size.",
       [](const Axis& a) { return a.local_id(); }},
      {"get_group_id", 100, "Divide get_global_id by the group's size.",
       [](const Axis& a) { return a.group(); }},
      {"get_global_size", 100, "Pass the global size as an argument.",
       [](const Axis& a) { return a.global; }},
      {"get_local_size", 100, "Pass the group's size as an argument, or define it with -D.",
       [](const Axis& a) { return a.own_group_size(); }},
      {"get_num_groups", 100, "Pass the number of groups as an argument.",
       [](const Axis& a) { return (a.global + a.local - 1) / a.local; }},
      {"get_global_offset", 110, "Pass the offset as an argument.",
       [](const Axis& a) { return a.offset; }},
      {"get_work_dim", 100, "Pass the number of dimensions as an argument.", nullptr,
       [](const Place& place) { return place.size(); }},
      {"get_enqueued_local_size", 200, "Pass the group's size as an argument.",
       [](const Axis& a) { return a.local; }},
      {"get_global_linear_id", 200, "Compute it from get_global_id and get_global_size.", nullptr,
       global_linear_id},
      {"get_local_linear_id", 200, "Compute it from get_local_id and get_local_size.", nullptr,
       local_linear_id},
  };
  return table;
}

std::size_t row_of(const std::string& name) {
  const auto& all = functions();
  return std::find_if(all.begin(), all.end(), [&](const auto& f) { return f.name == name; }) -
         all.begin();
}

std::vector<Argument> arguments_for(Fixture& test, const Question& question, const Memory& out) {
  std::vector<cl_uint> numbers{1, 1, 1, 0, 0, 0};
  const auto& [global, local, offset] = question.range;
  std::copy(global.sizes.begin(), global.sizes.end(), numbers.begin());
  std::copy(offset.sizes.begin(), offset.sizes.end(), numbers.begin() + 3);
  for (const auto index : question.indexing.indices) numbers.push_back(index);
  return {out, test.buffer(numbers)};
}

Buffer<cl_uint> room_for_answers(Fixture& test, const Range& range) {
  return test.output<cl_uint>(3 * functions().size() * range.global.items());
}

void expect_row(Fixture& test, const Question& question, const Host<cl_uint>& answers,
                const std::string& name, std::size_t k) {
  const auto& function = functions().at(row_of(name));
  const auto items = question.range.global.items();
  const auto right = tabulate<cl_uint>(items, [&](std::size_t slot) {
    const auto place = place_of(question.range, slot);
    if (function.of_place != nullptr) return function.of_place(place);
    const auto index = question.indexing.index(k, slot);
    return function.of_axis(index < place.size() ? place[index] : Axis{});
  });
  const auto call = [&](std::size_t slot) {
    const auto index = std::to_string(question.indexing.index(k, slot));
    return text::format("{}({}){}", name, function.of_axis != nullptr ? index : "",
                        slot == 0 ? "" : text::format(" in work-item {}", slot));
  };
  test.in_case(question.range.text(), [&] {
    test.expect_equal(answers.slice((3 * row_of(name) + k) * items, items), right, call);
  });
}

// The group size that the driver has chosen, as the first work-item saw it.
Extent chosen_group(Fixture& test, const Range& range, const Host<cl_uint>& answers) {
  Extent group;
  for (std::size_t d = 0; d < range.global.sizes.size(); ++d) {
    const auto global = static_cast<cl_uint>(range.global.sizes[d]);
    AnyOf<cl_uint> divisors;
    for (cl_uint size = 1; size <= global; ++size) {
      if (global % size == 0) divisors.push_back({size, size});
    }
    const auto size = answers.slice((3 * row_of("get_local_size") + d) * range.global.items(), 1);
    test.expect_within(size, {divisors}, text::format("get_local_size({}) of {}", d, range.text()));
    group.sizes.push_back(size[0]);
  }
  return group;
}

void ask(Fixture& test, Question question) {
  const auto kernel = test.kernel();
  auto& range = question.range;
  range.local = group_or_one(test, kernel, range.local);
  const auto out = room_for_answers(test, range);
  test.run(kernel, range, arguments_for(test, question, out));
  const auto answers = test.read(out);
  if (range.local.sizes.empty()) range.local = chosen_group(test, range, answers);
  for (const auto& name : question.functions) {
    const bool takes_index = functions().at(row_of(name)).of_axis != nullptr;
    for (const auto k : question.asked) {
      if (takes_index || k == 0) expect_row(test, question, answers, name, k);
    }
  }
}

Source source_with(const std::string& name, const std::vector<Indexing>& indexings) {
  std::vector<Source> pieces{kernels::workitem::answers};
  for (const auto& indexing : indexings) {
    pieces.push_back(Source(kernels::workitem::by_index)
                         .replacing({{"NAME", indexing.name}, {"RULE", indexing.rule}}));
  }
  return Source::joined(name, pieces);
}

KernelSpec kernel_for(const Question& question) {
  static const auto usual = source_with("workitem/usual", {constant, run_time, varying});
  // Apart, as a constant index above 2 crashes some compilers.
  static const auto beyond = source_with("workitem/beyond", {constant_beyond});
  const auto is_new = [](const auto& name) { return functions().at(row_of(name)).since >= 200; };
  const std::string indexing = question.indexing.name;
  KernelSpec spec{
      .source = indexing == constant_beyond.name ? beyond : usual,
      .name = question.kernel != nullptr ? question.kernel : "ask_" + indexing,
      .parts = question.functions,
      .newest_standard = std::any_of(question.functions.begin(), question.functions.end(), is_new)};
  if (question.kernel == nullptr) spec.parts.emplace_back("by-index");
  return spec;
}

// Adds what follows from the question: the kernel, and the version of the language.
ProbeInfo completed(ProbeInfo info, const Question& question) {
  Version since = 100;
  for (const auto& name : question.functions) {
    since = std::max(since, functions().at(row_of(name)).since);
  }
  if (since > 100) info.needs.push_back(needs::opencl_c(since.major, since.minor));
  if (info.spec.empty()) info.spec = spec::c("work-item-functions");
  info.kernel = kernel_for(question);
  return info;
}

}  // namespace

void add_question(Catalog& catalog, ProbeInfo info, const Question& question) {
  catalog.add(completed(std::move(info), question), [=](Fixture& test) { ask(test, question); });
}

void add_function_controls(Catalog& catalog) {
  for (const auto& function : functions()) {
    const Question plain{.functions = {function.name},
                         .range = {.global = 12},
                         .asked = {0},
                         .kernel = "ask_plainly"};
    catalog.add(completed({.id = "workitem." + text::replace_all(function.name.substr(4), "_", "-"),
                           .summary = function.name + " works in a one-dimensional launch",
                           .advice = function.substitute,
                           .trigger = function.name + "(",
                           .controls = {function.name}},
                          plain),
                [plain](Fixture& test) {
                  auto question = plain;
                  const auto arguments =
                      arguments_for(test, plain, room_for_answers(test, plain.range));
                  question.range.local = accepted_size(test, test.kernel(), 4, arguments);
                  ask(test, question);
                });
  }
}

}  // namespace clprobe::probes
