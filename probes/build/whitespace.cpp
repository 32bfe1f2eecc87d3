// How a string of options is cut into words. Each way has a build of its own.
#include "build/parts.hpp"
#include "build/support.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::building {

void add_whitespace(Catalog& catalog) {
  // `options` is another way to write good_settings, whose values the source checks.
  const auto add = [&](ProbeInfo info, const std::string& options) {
    info.spec = spec::api("preprocessor-options");
    if (info.advice.empty()) info.advice = "Separate options with single spaces.";
    info.severity = Severity::hazard;
    info.after.emplace(info.after.begin(), define_control);
    info.kernel = {kernels::build::settings, "", {}, options};
    catalog.add(std::move(info), [options](Fixture& test) { expect_builds(test, options); });
  };
  add({.id = "build.whitespace.outer",
       .summary = "spaces before and after the options are ignored",
       .advice = "Trim the options: strip the spaces from both ends.",
       .family = "build.whitespace.outer"},
      " -D BLOCK_SIZE=16 -D BINS=8 ");
  add({.id = "build.whitespace.repeated",
       .summary = "several spaces separate options as one does",
       .family = "build.whitespace.repeated"},
      "-D  BLOCK_SIZE=16   -D BINS=8");
  add(in_a_fresh_process({.id = "build.whitespace.tab", .summary = "a tab separates options"}),
      "-D BLOCK_SIZE=16\t-D BINS=8");
  add(in_a_fresh_process(
          {.id = "build.whitespace.newline", .summary = "a newline separates options"}),
      "-D BLOCK_SIZE=16\n-D BINS=8");
}

}  // namespace clprobe::probes::building
