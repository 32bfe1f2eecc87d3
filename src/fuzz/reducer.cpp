#include "fuzz/reducer.hpp"

#include "fuzz/edits.hpp"
#include "fuzz/interpreter.hpp"
#include "fuzz/kernel_case.hpp"

namespace clprobe::fuzz {
namespace {

std::optional<std::size_t> fingerprint_if_defined(const Program& program) try {
  if (!is_well_formed(program)) return std::nullopt;
  return std::hash<std::string>()(test_file_of(program));
} catch (const Undefined&) {
  return std::nullopt;
}

}  // namespace

void reduce_in_place(Program& failing, const reduce::Trials<Program>& trials) {
  const reduce::Rules<Program> rules{edits_of, [](const Program& one) { return weight_of(one); },
                                     fingerprint_if_defined};
  reduce::Search(failing, rules, trials).run();
}

}  // namespace clprobe::fuzz
