#include "fuzz/fault_probes.hpp"

#include <algorithm>
#include <map>

#include "launch/parser.hpp"
#include "probe/spec.hpp"
#include "text/format.hpp"

namespace clprobe::fuzz {
namespace {

// Scalars of 32 bits, with operators and control flow, are what most kernels are made of.
bool is_ordinary(const Fault& fault) {
  bool is_plain = fault.is_reduced;
  for_each_expression(fault.smallest.program.body, [&](const Expression& part) {
    const bool is_function = part.kind == Expression::Kind::saturation ||
                             (part.operation != nullptr && part.operation->is_function());
    is_plain &= part.shape.width == 1 && part.shape.type.bits == 32 && !is_function;
  });
  return is_plain;
}

}  // namespace

Probe probe_for(const Fault& fault, const std::string& id) {
  // From the very text that the report will hold.
  const auto file = std::make_shared<const launch::TestFile>(
      launch::parse_kernel_file(test_file_of(fault.smallest.program)));
  const launch::KernelTest test{
      .program = file, .launch = file->tests.front(), .severity = Severity::violation};
  return {{.id = id,
           .summary = "this kernel runs and is right",
           .spec = spec::c(fault.traits.contains("barrier") ? "synchronization-functions"
                                                            : "operators"),
           .impact = is_ordinary(fault) ? Impact::everyday : Impact::rare,
           .kernel = {Source::verbatim(id, test.program->program.content), test.launch.kernel},
           .may_hang_a_gpu = fault.smallest.seen.is(Failure::Kind::hang)},
          nullptr,
          nullptr,
          std::make_shared<const launch::KernelTest>(test)};
}

text::Strings relatives_of(const Fault& fault) {
  static const std::map<std::string_view, const char*> by_trait{
      {"barrier-in-branch", "barrier.control-flow.*"},
      {"barrier-in-loop", "barrier.loop.* algorithms.reduce.*"},
      {"array", "language.private.*"},
      {"struct", "language.call.struct-argument"},
      {"switch", "language.switch.*"}};
  if (fault.traits == Traits{"barrier"}) return {"algorithms.permute.*", "algorithms.in-place.*"};
  text::Strings globs;
  for (const auto& trait : fault.traits) {
    const auto row = by_trait.find(trait);
    for (auto& glob : text::words(row != by_trait.end() ? row->second : "integer." + trait))
      globs.push_back(std::move(glob));
  }
  return globs;
}

}  // namespace clprobe::fuzz
