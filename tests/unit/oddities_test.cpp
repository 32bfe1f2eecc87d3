#include "analysis/oddities.hpp"

#include "catch.hpp"
#include "text/strings.hpp"

namespace clprobe::oddities_test {

TEST_CASE("within a severity, a wrong status does not outrank a wrong result or a crash") {
  const auto failure = [](const char* id, const char* call, Outcome outcome = Outcome::odd) {
    return Result{.id = id, .outcome = outcome, .severity = Severity::violation, .call = call};
  };
  text::Strings order;
  for (const auto& oddity : group_into_oddities({
           {.id = "a.hazard", .outcome = Outcome::crashed, .severity = Severity::hazard},
           failure("errors.invalid", "clFinish", Outcome::crashed),
           failure("info.claim", ""),
           failure("a.status", "clBuildProgram"),
           failure("a.result", ""),
           failure("a.crash", "clFinish", Outcome::crashed),
       })) {
    order.push_back(oddity.id);
  }
  CHECK(text::join(order, " ") == "a.result a.crash a.status info.claim errors.invalid a.hazard");
}

}  // namespace clprobe::oddities_test
