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

}  // namespace

struct SuiteContents {
  std::string name;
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

Check constant_check(const std::string& expression, const Type& type, const Answer& answer) {
  return {{.expression = expression, .result = {type}},
          [=](Fixture&, const Form&) { return Batch{.answers = {answer}}; }};
}

SuiteProgram::SuiteProgram(Catalog& catalog, const std::string& name, Feature feature)
    : catalog_(&catalog),
      feature_(std::move(feature)),
      suites_(std::make_shared<std::vector<std::shared_ptr<SuiteContents>>>()),
      source_(name, [suites = suites_, extension = feature_.extension] {
        std::string code(kernels::numeric::prelude.content);
        if (!extension.empty()) code += "#pragma OPENCL EXTENSION " + extension + " : enable\n";
        for (const auto& suite : *suites) code += "\n" + suite->dispatcher().code(suite->name);
        return code;
      }) {}

Suite::Suite(SuiteProgram program, const std::string& name)
    : program_(std::move(program)), contents_(std::make_shared<SuiteContents>()) {
  contents_->name = name;
  program_.suites_->push_back(contents_);
}

void Suite::add(ProbeInfo info, std::function<CheckList()> list_checks,
                const std::string& error_fact) {
  contents_->probes.emplace_back(info.id, list_checks);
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
  const auto body_for = [=, contents = contents_](bool wants_vectors) {
    return [=](Fixture& test) {
      Trial trial(test);
      trial.survey([&] {
        for (const auto& check : list_checks()) {
          if (wants_vectors || check.form.result.width == 1)
            examine(test, trial, check, contents->dispatcher().choice_of(check.form), severity);
        }
      });
      trial.finish(error_fact);
    };
  };
  info.workarounds = [=] {
    const auto checks = list_checks();
    const bool has_vectors = std::any_of(checks.begin(), checks.end(), [](const Check& check) {
      return check.form.result.width > 1;
    });
    return std::vector<Workaround>(
        has_vectors ? 1 : 0,
        {"Compute each lane of the vector apart, on scalars.", body_for(false)});
  };
  program_.catalog_->add(std::move(info), body_for(true));
}

}  // namespace clprobe::numeric
