#include "numeric/suite.hpp"

#include <mutex>

#include "kernels/numeric.hpp"
#include "numeric/dispatcher.hpp"
#include "numeric/trial.hpp"

namespace clprobe::probes::numeric {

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
  const auto& feature = program_.feature_;
  info.needs.insert(info.needs.begin(), feature.needs.begin(), feature.needs.end());
  if (!feature.control.empty() && info.id != feature.control) info.after.push_back(feature.control);
  // For vectors of three and stores of single bytes.
  info.needs.push_back(needs::opencl_c(1, 1));
  const auto severity = info.severity;
  auto body = [contents = contents_, list_checks = std::move(list_checks), error_fact,
               severity](Fixture& test) {
    Trial trial(test);
    for (const auto& [form, make_batch, make_control] : list_checks()) {
      if (form.uses_long() && !test.claims().has_int64()) continue;
      Trial::Launch launch{form, contents->dispatcher().choice_of(form), make_batch(test, form),
                           severity};
      if (launch.batch.answers.empty()) continue;
      if (launch.batch.is_only_advisable) launch.severity = Severity::hazard;
      const bool is_wrong_anyway =
          make_control && !trial.passes(launch) &&
          !trial.passes({form, launch.choice, make_control(test, form), severity});
      if (!is_wrong_anyway) trial.check(std::move(launch));
    }
    trial.finish(error_fact);
  };
  program_.catalog_->add(std::move(info), std::move(body));
}

}  // namespace clprobe::probes::numeric
