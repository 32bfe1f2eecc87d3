#include "fuzz/fault_probes.hpp"

#include <algorithm>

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
           .subject = "a generated kernel, which is valid",
           .spec = spec::c(fault.traits.contains("barrier") ? "synchronization-functions"
                                                            : "operators"),
           .impact = is_ordinary(fault) ? Impact::everyday : Impact::rare,
           .kernel = {Source::verbatim(id, test.program->program.content), test.launch.kernel},
           .may_hang_a_gpu = fault.smallest.seen.is(Failure::Kind::hang)},
          nullptr,
          nullptr,
          std::make_shared<const launch::KernelTest>(test)};
}

kernel_source::Constructs telling_constructs(const Fault& fault) {
  auto found = kernel_source::constructs_in({test_file_of(fault.smallest.program), ""});
  // Where barriers are needed, the rest only makes the fault show. Every kernel asks for its ids.
  const bool has_barrier = fault.traits.contains("barrier");
  std::erase_if(found, [&](const auto& entry) {
    return has_barrier ? !entry.first.starts_with("barrier") : entry.first.starts_with("get_");
  });
  if (has_barrier && found.size() > 1) found.erase("barrier(");
  return found;
}

}  // namespace clprobe::fuzz
