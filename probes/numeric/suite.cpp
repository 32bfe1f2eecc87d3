#include "numeric/suite.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "kernel_source/tokens.hpp"
#include "kernels/numeric.hpp"
#include "numeric/dispatcher.hpp"
#include "numeric/trial.hpp"

namespace clprobe::numeric {

namespace {

void examine(Fixture& test, Trial& trial, const Check& check, cl_int choice, Severity severity) {
  const auto& [form, make_batch, make_control] = check;
  if (form.uses_long() && !test.claims().has_int64()) return;
  Trial::Launch launch{form, choice, make_batch(test, form), severity};
  if (launch.batch.answers.empty()) return;
  if (launch.batch.is_only_advisable) launch.severity = Severity::hazard;
  const bool is_wrong_anyway = make_control && !trial.passes(launch) &&
                               !trial.passes({form, choice, make_control(test, form), severity});
  if (!is_wrong_anyway) trial.check(std::move(launch));
}

// The functions that the checks call, in any width and with any rounding.
std::string calls_in(const CheckList& checks) {
  std::set<std::string> calls;
  for (const auto& check : checks) {
    const auto tokens = kernel_source::tokens_of(check.form.expression);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      const std::string name(tokens[i].text);
      if (tokens[i].kind != kernel_source::Token::Kind::word || tokens[i + 1] != "(" ||
          name.starts_with("as_") || name == "sizeof")
        continue;
      const bool has_forms = name.starts_with("convert_") || name.starts_with('v');
      const auto stem = name.substr(0, std::min(name.find_first_of("123468"), name.find("_sat")));
      calls.insert(has_forms ? stem + (text::contains(name, "_sat") ? "*_sat*" : "*") : name + "(");
    }
  }
  return text::join({calls.begin(), calls.end()}, " ");
}

CheckList scalars_among(CheckList checks) {
  std::erase_if(checks, [](const Check& check) { return check.form.result.width > 1; });
  return checks;
}

// All up to four lanes, and one wider form if there is no other vector.
CheckList sample_from(CheckList checks) {
  const auto width_of = [](const Check& check) { return check.form.result.width; };
  std::ranges::stable_sort(checks, {}, width_of);
  auto end = std::ranges::upper_bound(checks, 4, {}, width_of);
  if (end != checks.end() && (end == checks.begin() || width_of(end[-1]) == 1)) ++end;
  checks.erase(end, checks.end());
  return checks;
}

}  // namespace

// The checks of one kernel.
struct SuiteKernel {
  std::vector<std::pair<std::string, std::function<CheckList()>>> probes;
  std::once_flag once;
  Dispatcher gathered;

  const Dispatcher& dispatcher() {
    std::call_once(once, [&] {
      for (const auto& [id, list_checks] : probes) {
        for (const auto& check : list_checks()) gathered.include(check.form, id);
      }
    });
    return gathered;
  }
};

struct SuiteContents {
  std::string name;
  SuiteKernel whole;
  SuiteKernel samples;
};

Check constant_check(const std::string& expression, const Type& type, const Answer& answer) {
  return {{.expression = expression, .result = {type}},
          [=](Fixture&, const Form&) { return Batch{.answers = {answer}}; }};
}

SuiteProgram::SuiteProgram(Catalog& catalog, const std::string& name, Feature feature)
    : catalog_(&catalog),
      feature_(std::move(feature)),
      suites_(std::make_shared<std::vector<std::shared_ptr<SuiteContents>>>()),
      source_(source_of(name, &SuiteContents::whole)),
      source_of_samples_(source_of("samples of " + name, &SuiteContents::samples)) {}

Source SuiteProgram::source_of(const std::string& name, SuiteKernel SuiteContents::*kernel) const {
  return {name, [kernel, suites = suites_, extension = feature_.extension] {
            std::string code(kernels::numeric::prelude.content);
            if (!extension.empty()) code += "#pragma OPENCL EXTENSION " + extension + " : enable\n";
            for (const auto& suite : *suites)
              code += "\n" + ((*suite).*kernel).dispatcher().code(suite->name);
            return code;
          }};
}

Suite::Suite(SuiteProgram program, const std::string& name)
    : program_(std::move(program)), contents_(std::make_shared<SuiteContents>()) {
  contents_->name = name;
  program_.suites_->push_back(contents_);
}

void Suite::add(ProbeInfo info, const std::function<CheckList()>& list_checks,
                const std::string& error_fact) {
  const auto list_sample = [=] { return sample_from(list_checks()); };
  contents_->whole.probes.emplace_back(info.id, list_checks);
  contents_->samples.probes.emplace_back(info.id, list_sample);
  info.kernel.source = program_.source_;
  info.kernel.name = Dispatcher::kernel_name(contents_->name);
  info.kernel.parts = {info.id};
  if (!info.trigger) info.trigger = TriggerText([=] { return calls_in(list_checks()); });
  const auto& feature = program_.feature_;
  info.needs.insert(info.needs.begin(), feature.needs.begin(), feature.needs.end());
  if (!feature.control.empty() && info.id != feature.control) info.after.push_back(feature.control);
  // For vectors of three and stores of single bytes.
  info.needs.push_back(needs::opencl_c(1, 1));
  const auto severity = info.severity;
  const auto body_for = [=, contents = contents_](SuiteKernel SuiteContents::*kernel,
                                                  std::function<CheckList()> list) {
    return [=, list = std::move(list)](Fixture& test) {
      const auto& dispatcher = ((*contents).*kernel).dispatcher();
      Trial trial(test);
      trial.survey([&] {
        for (const auto& check : list())
          examine(test, trial, check, dispatcher.choice_of(check.form), severity);
      });
      trial.finish(error_fact);
    };
  };
  info.sample = {body_for(&SuiteContents::samples, list_sample), info.kernel};
  info.sample.kernel.source = program_.source_of_samples_;
  info.workarounds = [=] {
    const auto checks = list_checks();
    const bool has_vectors = std::any_of(checks.begin(), checks.end(), [](const Check& check) {
      return check.form.result.width > 1;
    });
    return std::vector<Workaround>(
        has_vectors ? 1 : 0,
        {"Compute each lane of the vector apart, on scalars.",
         body_for(&SuiteContents::whole, [=] { return scalars_among(list_checks()); })});
  };
  program_.catalog_->add(std::move(info), body_for(&SuiteContents::whole, list_checks));
}

}  // namespace clprobe::numeric
