#include "errors.hpp"

#include "battery.hpp"

namespace clprobe::probes::errors {
namespace {

void commit(Fixture& test, const Mistake& mistake) {
  const auto control = mistake.call(test, false);
  if (!control.ok()) {
    Fixture::skip(text::format("{} returns {} even without the mistake", control.function,
                               status_name(control.code())));
  }
  test.in_case(mistake.what, [&] {
    const auto status = mistake.call(test, true);
    if (status.ok())
      test.phrase_next(text::format("{} accepts {}", mistake.function, mistake.what));
    test.expect_error(status, mistake.codes, mistake.function);
  });
}

}  // namespace

void add_mistakes(Catalog& catalog, const std::vector<Mistake>& mistakes,
                  const KernelSpec& kernel) {
  for (const auto& mistake : mistakes) {
    catalog.add({.id = std::string("errors.") + mistake.id,
                 .summary = text::format("{} refuses {}", mistake.function, mistake.what),
                 .spec = spec::api(mistake.function),
                 .advice = "Correct programs are not affected. Check for this mistake yourself, or "
                           "debug on another driver.",
                 .needs = mistake.needs,
                 .after = mistake.after,
                 .kernel = kernel,
                 // Lax checking is one finding, however many calls show it.
                 .family = "errors",
                 .isolation = Isolation::invalid_call},
                [mistake](Fixture& test) { commit(test, mistake); });
  }
}

Context foreign_if(Fixture& test, bool wrong) {
  return wrong ? test.other_context() : test.context();
}

}  // namespace clprobe::probes::errors

void clprobe::probes::add_errors(Catalog& catalog) {
  errors::add_memory_mistakes(catalog);
  errors::add_kernel_mistakes(catalog);
  errors::add_object_mistakes(catalog);
}
