// Turns the tables of functions into probes: one for each float function, and one for each group
// in double and in half.
#include <algorithm>

#include "math/function.hpp"
#include "math/tolerance.hpp"
#include "math/ulp_limits.hpp"

namespace clprobe::numeric {
namespace {

using Rows = std::vector<FloatFunction>;

// Some compilers repeat a function's whole code for each lane.
constexpr int widest_cheap_vector = 8;
constexpr int widest_costly_vector = 2;

std::function<CheckList()> lister_of(Rows rows, const Type& type, Coverage coverage,
                                     std::vector<int> widths = {}) {
  return [rows = std::move(rows), type, coverage, widths = std::move(widths)] {
    CheckList checks;
    for (const auto& row : rows) {
      for (auto& check : function_checks(row, type, coverage, widths)) {
        checks.push_back(std::move(check));
      }
    }
    return checks;
  };
}

std::vector<Rows> runs_by_name(const Rows& rows) {
  std::vector<Rows> runs;
  for (const auto& row : rows) {
    if (runs.empty() || runs.back().front().name != row.name) runs.emplace_back();
    runs.back().push_back(row);
  }
  return runs;
}

text::Strings calls_in(const Rows& rows) {
  text::Strings expressions;
  for (const auto& row : rows) {
    const auto& whole = row.expression;
    const auto call = whole.starts_with(row.name + "(") ? row.name : whole;
    if (!text::has(expressions, call)) expressions.push_back(call);
  }
  return expressions;
}

// As in "sin(x) and cos(x) are".
std::string subject_of(const Rows& rows) {
  const auto calls = calls_in(rows);
  return text::listed(calls) + (calls.size() > 1 ? " are" : " is");
}

std::string error_fact_of(const FloatFunction& function) {
  const bool is_measured =
      function.measure == Measure::ulps && ulp_limit(function.name, f32, false).value_or(1) > 0;
  return is_measured ? "ulp_" + function.name : "";
}

std::vector<Chapter> all_chapters() {
  auto chapters = elementary_functions();
  chapters.insert(chapters.begin(), basic_functions());
  return chapters;
}

ProbeInfo group_info(const FunctionGroup& group) {
  return {.spec = spec::c(group.anchor),
          .advice = group.advice,
          .family = text::format("math.{}", group.name)};
}

void add_sweep(Catalog& catalog, ProbeInfo info, const Rows& rows, const Type& type) {
  info.after = {info.id};
  info.id += ".sweep";
  info.summary = text::format("{} right in every width of {}, on thousands of inputs",
                              subject_of(rows), type.name);
  info.deep = true;
  Suite(float_program(catalog, info.id, type), "sweep")
      .add(info,
           lister_of(rows, type, Coverage::sweep, {vector_widths.begin(), vector_widths.end()}));
}

bool takes_pointer(const FloatFunction& row) { return text::contains(row.expression, "&"); }

Chapter split_off_pointer_functions(std::vector<Chapter>& chapters) {
  Chapter pointers{"pointers"};
  for (auto& chapter : chapters) {
    for (auto& group : chapter.groups) {
      std::erase_if(pointers.groups.emplace_back(group).functions, std::not_fn(takes_pointer));
      std::erase_if(group.functions, takes_pointer);
    }
  }
  return pointers;
}

void add_group(Catalog& catalog, Suite& suite, const FunctionGroup& group, const Type& type,
               int widest) {
  if (group.functions.empty()) return;
  const bool is_by_name = type == f32 || takes_pointer(group.functions.front());
  for (const auto& rows :
       is_by_name ? runs_by_name(group.functions) : std::vector<Rows>{group.functions}) {
    auto info = group_info(group);
    info.id = typed_id(is_by_name ? "math." + rows.front().name : info.family, type);
    info.summary =
        text::format("{} right on {}, within the allowed error", subject_of(rows), type.name);
    info.subject = text::format("{}{}, on {}", calls_in(rows).size() > 1 ? "at least one of " : "",
                                text::listed(calls_in(rows)), type.name);
    const bool is_alone = type == f32 && rows.front().is_bulky;
    auto home = is_alone ? Suite(float_program(catalog, info.id, type), rows.front().name) : suite;
    home.add(info,
             lister_of(rows, type, Coverage::standard, {some_width(group.name, type, widest)}),
             type == f32 ? error_fact_of(rows.front()) : "");
    add_sweep(catalog, info, rows, type);
  }
}

void add_chapter(Catalog& catalog, Suite& suite, const Chapter& chapter, const Type& type,
                 int widest) {
  Rows all;
  for (const auto& group : chapter.groups) {
    add_group(catalog, suite, group, type, widest);
    std::copy_if(group.functions.begin(), group.functions.end(), std::back_inserter(all),
                 [&](const FloatFunction& row) {
                   return !row.only_usual && ulp_limit(row.name, type, false);
                 });
  }
  suite.add({.id = typed_id(text::format("math.denormals.{}", chapter.name), type),
             .summary = text::format("{} and the functions beside it handle {} denormals",
                                     all.front().expression, type.name),
             .spec = spec::api("CL_FP_DENORM"),
             .advice = "Scale the data so that it stays in the normal range.",
             .needs = {needs::property(fp_config_of(type), "CL_FP_DENORM")},
             .after = {typed_id("math.denormals", type)},
             .family = "math.denormals.functions"},
            lister_of(all, type, Coverage::denormals));
}

// A function that also comes as half_ and native_, and a range that any native_ one should serve.
struct Shortcut {
  const char* name;
  Interval<Real> native_range;
};

FloatFunction prefixed(const std::string& prefix, FloatFunction row) {
  row.name = prefix + row.name;
  row.expression = row.name + (arity_of(row.expression) == 1 ? "(x)" : "(x, y)");
  return row;
}

void add_shortcuts(const SuiteProgram& program) {
  Suite suite(program, "shortcuts");
  const std::vector<Shortcut> shortcuts{
      {"sin", {0.1L, 1.5L}},   {"cos", {0, 1.4L}},      {"tan", {0.1L, 1.4L}},
      {"exp", {-10, 10}},      {"exp2", {-10, 10}},     {"exp10", {-4, 4}},
      {"log", {2, 1000}},      {"log2", {2, 1000}},     {"log10", {2, 1000}},
      {"powr", {0.5L, 4}},     {"sqrt", {0.1L, 1000}},  {"rsqrt", {0.1L, 1000}},
      {"recip", {0.1L, 1000}}, {"divide", {0.1L, 1000}}};
  Rows halves;
  for (const auto& [name, range] : shortcuts) {
    const auto plain = function_named(name);
    auto& half = halves.emplace_back(prefixed("half_", plain));
    if (text::contains_word("sin cos tan", name)) half.largest_x = 0x1p16L;

    auto native = prefixed("native_", plain);
    native.usual_x = native.usual_y = range;
    native.exact = Exact::nowhere;
    native.only_usual = true;
    suite.add(
        {.id = "math." + native.name,
         .summary = text::format("{} has at least 8 right bits from {} to {}", native.name,
                                 static_cast<double>(range.low), static_cast<double>(range.high)),
         .spec = spec::c("table-builtin-half-native-math"),
         .advice = "Use the function without native_.",
         .severity = Severity::hazard,
         .family = "math.native"},
        lister_of({native}, f32, Coverage::standard, {2}), error_fact_of(native));
  }
  for (const auto& half : halves) {
    suite.add({.id = "math." + half.name,
               .summary = half.name + " is within 8192 ulp, and right at the edges",
               .subject = half.name,
               .spec = spec::c("table-builtin-half-native-math"),
               .advice = "Use the function without half_.",
               .after = {"math." + half.name.substr(half.name.find('_') + 1)},
               .family = "math.half-functions"},
              lister_of({half}, f32, Coverage::standard));
  }
}

}  // namespace

FloatFunction function_named(const std::string& name) {
  for (const auto& chapter : all_chapters()) {
    for (const auto& group : chapter.groups) {
      for (const auto& row : group.functions) {
        if (row.name == name) return row;
      }
    }
  }
  throw std::logic_error("no function is named " + name);
}

void add_float_functions(Catalog& catalog, Suite& basics, const SuiteProgram& with_pointers,
                         const Type& type) {
  auto chapters = all_chapters();
  const auto pointer_functions = split_off_pointer_functions(chapters);
  add_chapter(catalog, basics, chapters.front(), type, widest_cheap_vector);
  chapters.erase(chapters.begin());
  const auto add_costly = [&](const SuiteProgram& program, const Chapter& chapter) {
    Suite suite(program, chapter.name);
    add_chapter(catalog, suite, chapter, type, widest_costly_vector);
  };
  const auto elementary = float_program(catalog, "elementary functions", type);
  for (const auto& chapter : chapters) {
    const bool fills_program = chapter.is_large && type == f64;
    add_costly(fills_program ? float_program(catalog, chapter.name, type) : elementary, chapter);
  }
  add_costly(with_pointers, pointer_functions);
  if (type == f32) add_shortcuts(elementary);
}

}  // namespace clprobe::numeric
