// The one program in which definitions, macros and exact arithmetic are tried side by side.
#include "build/parts.hpp"
#include "kernels/build.hpp"
#include "text/format.hpp"

namespace clprobe::probes::building {
namespace {

// C99 promises 4,095 characters. Generated tables go far beyond that.
std::string with_a_long_line() {
  std::string numbers;
  for (int i = 0; i < 2000; ++i) numbers += text::format("{}, ", i);
  return text::replace_all(kernels::build::long_line.content, "NUMBERS", numbers);
}

}  // namespace

KernelSpec in_common_program(const std::string& kernel, const text::Strings& parts,
                             const std::string& own_options) {
  namespace files = kernels::build;
  // The macros come last, since they end in a #line.
  static const auto source = Source::joined(
      "the common program", {files::defines, files::literals, files::rounding, files::kernel_exec,
                             Source("a long line", with_a_long_line), files::macros});
  return {.source = source, .name = kernel, .parts = parts, .own_options = own_options};
}

}  // namespace clprobe::probes::building
