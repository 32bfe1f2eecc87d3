#include "numeric/trial.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "probe/spec.hpp"
#include "probe/values.hpp"
#include "text/format.hpp"

namespace clprobe::numeric {
namespace {

// Enough for a driver to run its vectorised code.
constexpr std::size_t usual_group = 16;
constexpr Real noticeable_ulps = 64;

void append(std::string& bytes, Bits value, const Type& type) {
  bytes.append(reinterpret_cast<const char*>(&value), static_cast<std::size_t>(type.bits / 8));
}

std::vector<Bounds> bounds_of(const std::vector<Answer>& answers, const Type& type) {
  std::size_t most = 1;
  for (const auto& answer : answers) most = std::max(most, answer.allowed.size());
  std::vector<Bounds> bounds(most);
  for (std::size_t i = 0; i < most; ++i) {
    for (const auto& answer : answers) {
      const auto& [low, high] = answer.allowed[std::min(i, answer.allowed.size() - 1)];
      append(bounds[i].low, low, type);
      append(bounds[i].high, high, type);
    }
  }
  return bounds;
}

// In ulp, where it is to be measured.
std::optional<Real> error_of(Bits result, const Answer& answer, const Type& type) {
  if (!answer.exact) return std::nullopt;
  const Real error = std::fabs(type.decode(result) - *answer.exact) / type.ulp(*answer.exact);
  return error < 1e300L ? error : HUGE_VALL;
}

// For a wrong result where there is no exact value to measure from, as at the ends of the range.
std::optional<Real> least_error_of(Bits result, const Answer& answer, const Type& type) {
  if (!type.is_float()) return std::nullopt;
  Real least = HUGE_VALL;
  for (const auto& [low, high] : answer.allowed) {
    for (const Real end : {type.decode(low), type.decode(high)}) {
      if (std::isfinite(end))
        least = std::min(least, error_of(result, {.exact = end}, type).value_or(HUGE_VALL));
    }
  }
  return least;
}

// All gross mistakes weigh the same, so that the one with the most ordinary input is shown.
Real weight_of(Bits result, const Answer& answer, const Type& type) {
  constexpr Real gross = 1000;
  if (!type.is_float()) return gross;
  if (type.decode(result) == type.decode(answer.allowed.front().low)) return 0;  // a zero's sign
  const auto error =
      answer.exact ? error_of(result, answer, type) : least_error_of(result, answer, type);
  return std::min(error.value_or(gross), gross);
}

// Neither huge nor tiny, and far from the ends of an integer type's range.
bool has_ordinary_operands(const Form& form, const Batch& batch, std::size_t item) {
  const auto operands = batch.slice(form, item).operands;
  for (std::size_t k = 0; k < form.operands.size(); ++k) {
    const auto& type = form.operands[k].type;
    const Real most = type.is_float() ? 1e4 : std::ldexp(Real{1}, std::min(type.bits - 2, 20));
    for (const auto bits : operands.at(k)) {
      const auto size = std::fabs(type.decode(bits));
      if (!(size < most) || (size < 1e-4 && size != 0)) return false;
    }
  }
  return true;
}

double rounded_up(Real ulps) { return std::ceil(static_cast<double>(ulps) * 100) / 100; }

}  // namespace

void Trial::survey(const std::function<void()>& calls) { test_.in_case("", calls); }

Span Trial::results_of(const Launch& launch, const Kernel& lone) {
  const auto& form = launch.form;
  const auto& batch = launch.batch;
  const auto items = batch.items(form);
  const auto type = form.result.type.element();
  const auto kernel = lone ? lone : test_.kernel();
  const auto group = std::min({test_.group_limit(kernel), usual_group, lone ? items : SIZE_MAX});
  // Idle work-items have room too, so that a driver that lets them store does not corrupt its heap.
  const auto launched = lone ? items : (items + group - 1) / group * group;
  const auto room = launched * form.result.width;
  const auto out = test_.guarded_buffer(type, room, {});
  std::vector<Argument> arguments{out};
  for (std::size_t k = 0; k < form.operands.size(); ++k) {
    const auto& operand = form.operands[k].type;
    std::string bytes;
    for (const auto value : batch.operands[k]) append(bytes, value, operand);
    arguments.emplace_back(
        test_.guarded_buffer(operand.element(), batch.operands[k].size(), bytes));
  }
  if (!lone) {
    // Any buffer will do for an operand that is never read.
    arguments.resize(1 + operand_names.size(), out);
    arguments.insert(arguments.begin(), {launch.choice, static_cast<cl_uint>(items)});
  }
  test_.run(kernel, {.global = launched, .local = launched % group == 0 ? group : 1}, arguments);
  return {test_.read_guarded(out, type, room), 0, batch.answers.size()};
}

std::optional<Kernel> Trial::lone_kernel(const Form& form) {
  std::string source;
  const auto whole = test_.source();
  for (const auto line : text::lines(whole)) {
    if (line.starts_with("#pragma OPENCL EXTENSION")) source.append(line) += '\n';
  }
  const auto program = test_.program_from(source + form.as_kernel("apply"));
  if (!test_.try_build(program, test_.declared_options()).ok()) return std::nullopt;
  return test_.kernel(program, "apply");
}

void Trial::expect(const Launch& launch, const std::string& remark, bool is_lone) {
  test_.in_case(launch.form.label(), [&] {
    const auto lone = is_lone ? lone_kernel(launch.form) : Kernel();
    if (!lone) return;
    test_.judge_as(launch.severity);
    test_.expect_bounds(
        results_of(launch, *lone), bounds_of(launch.batch.answers, launch.form.result.type),
        [&](std::size_t answer) { return launch.batch.describe(launch.form, answer) + remark; });
  });
}

void Trial::examine(const Launch& launch, const Span& results) {
  const auto& batch = launch.batch;
  const auto& type = launch.form.result.type;
  const auto bounds = bounds_of(batch.answers, type);
  const auto values = tabulate<Bits>(results.size(), [&](std::size_t i) {
    return element_bits(results.bytes(), results.type(), i);
  });
  if (batch.measure) batch.measure(test_, values);

  std::size_t wrong = 0;
  std::size_t worst = 0;
  Real worst_weight = -1;
  bool is_everyday = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_scalar = launch.form.result.width == 1;
    if (is_scalar) {
      largest_error_ = std::max(largest_error_, error_of(values[i], batch.answers[i], type));
    }
    if (is_allowed(results.bytes(), bounds, results.type(), i)) continue;
    ++wrong;
    if (is_scalar && !batch.answers[i].exact) {
      largest_error_ = std::max(largest_error_, least_error_of(values[i], batch.answers[i], type));
    }
    const Real weight = weight_of(values[i], batch.answers[i], type);
    // Of the wrong signs of zero, the one with the shortest input is the easiest to read.
    const bool is_plainer =
        weight == 0 && worst_weight == 0 &&
        batch.describe(launch.form, i).size() < batch.describe(launch.form, worst).size();
    const bool is_met_daily =
        weight >= noticeable_ulps &&
        has_ordinary_operands(launch.form, batch, i / launch.form.result.width);
    if (std::pair(is_met_daily, weight) <= std::pair(is_everyday, worst_weight) && !is_plainer)
      continue;
    is_everyday = is_met_daily;
    worst = i;
    worst_weight = weight;
  }
  if (wrong == 0) return;

  const Real error = error_of(values[worst], batch.answers[worst], type).value_or(HUGE_VALL);
  mistakes_.push_back(
      {launch, worst, worst_weight, is_everyday,
       error < 1e6L ? text::format(" is {} ulp off", rounded_up(error)) : "",
       text::format("{}: {} gives {} ({} of {} wrong)", launch.form.label(),
                    batch.describe(launch.form, worst),
                    describe_element(values[worst], results.type()), wrong, values.size())});
}

bool Trial::passes(const Launch& launch) {
  if (launch.batch.answers.empty()) return false;
  const auto bounds = bounds_of(launch.batch.answers, launch.form.result.type);
  bool is_right = true;
  test_.in_case(launch.form.label(), [&] {
    const auto results = results_of(launch);
    for (std::size_t i = 0; i < results.size(); ++i) {
      is_right = is_right && is_allowed(results.bytes(), bounds, results.type(), i);
    }
  });
  return is_right;
}

void Trial::check(Launch launch) {
  test_.in_case(launch.form.label(), [&] { examine(launch, results_of(launch)); });
  if (sample_) return;
  launch.batch = launch.batch.slice(launch.form, 0);
  sample_ = std::move(launch);
}

void Trial::report(const Mistake& mistake) {
  const auto& whole = mistake.launch;
  const auto& form = whole.form;
  const auto index = mistake.answer / form.result.width;
  const auto item = whole.batch.slice(form, index);
  if (whole.batch.answers[mistake.answer].is_edge_case) test_.cite(spec::c("edge-case-behavior"));
  if (!mistake.is_everyday) test_.go_beyond_everyday_use();
  const Launch alone{form, whole.choice, item, whole.severity};
  // A kernel of its own costs a build, which only a reproducer is worth.
  if (test_.is_tracing()) {
    expect(alone, mistake.remark, true);
    const auto first = index / usual_group * usual_group;
    const auto count = std::min(usual_group, whole.batch.items(form) - first);
    expect({form, whole.choice, whole.batch.slice(form, first, count), whole.severity},
           " among other inputs", true);
  }
  expect(alone, mistake.remark);
  expect(whole, " among other inputs");
  test_.judge_as(whole.severity);
  test_.expect_that(false, {mistake.log_line + ", but not in the next launch",
                            "the same result each time", "different results"});
}

void Trial::finish(const std::string& error_fact) {
  if (!sample_) Fixture::skip("none of its inputs can be judged on this device and host");
  if (largest_error_) {
    const bool is_bounded = std::isfinite(rounded_up(*largest_error_));
    if (is_bounded) test_.observe(text::format("within {} ulp", rounded_up(*largest_error_)));
    if (!error_fact.empty())
      test_.fact(error_fact, is_bounded ? Value(rounded_up(*largest_error_)) : Value());
  }
  if (mistakes_.empty()) {
    if (test_.is_tracing()) expect(*sample_, "", true);
    return expect(*sample_, "");
  }

  text::Strings lines;
  for (const auto& mistake : mistakes_) lines.push_back(mistake.log_line);
  test_.attach_log(text::join(lines, "\n"));
  const auto rank = [](const Mistake& mistake) {
    return std::tuple(mistake.launch.severity, mistake.is_everyday, mistake.weight,
                      mistake.launch.form.result.width == 1);
  };
  report(*std::max_element(mistakes_.begin(), mistakes_.end(),
                           [&](const Mistake& a, const Mistake& b) { return rank(a) < rank(b); }));
}

}  // namespace clprobe::numeric
