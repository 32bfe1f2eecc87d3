#include "target/toolkit.hpp"

#include <algorithm>
#include <set>
#include <system_error>

#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "setup/environment.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

// These compilers catch their own crashes, and then exit as they do after an error in the source.
bool tells_of_crash(std::string_view output) {
  return text::matches_any({"*PLEASE submit a bug report*", "*Internal Compiler Error*",
                            "*error in backend:*", "*LLVM ERROR:*"},
                           output);
}

// None if it has overrun the time-out, or the user has interrupted it.
std::optional<os::ExitStatus> end_of(const os::ProcessSpec& process,
                                     std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds patience(20);
  os::ChildProcess child(process);
  auto last = std::chrono::steady_clock::now();
  for (std::chrono::steady_clock::duration spent{}; spent < timeout && !os::interrupted();) {
    std::string unused;
    if (auto status = child.receive(unused, patience)) return status;
    // A longer gap is time in which clprobe was suspended.
    const auto now = std::chrono::steady_clock::now();
    spent += std::min<std::chrono::steady_clock::duration>(now - last, 50 * patience);
    last = now;
  }
  return std::nullopt;
}

}  // namespace

std::string Workshop::write(const std::string& name, std::string_view content) const {
  os::write_file(path(name), content);
  return path(name);
}

std::string Workshop::read(const std::string& name) const { return os::peek(path(name), SIZE_MAX); }

bool Workshop::run(const std::string& program, const text::Strings& arguments) {
  constexpr std::size_t longest_output = 1U << 20U;
  const auto output = write("output", "");
  std::optional<os::ExitStatus> status;
  try {
    status = end_of({program, arguments, {}, output, output}, timeout_);
  } catch (const std::system_error& error) {
    build.end = Build::End::not_run;
    build.detail =
        text::format("{} cannot be started: {}", os::file_name(program), error.code().message());
    return false;
  }
  const auto printed = text::replace_all(os::peek(output, longest_output), path(""), "");
  build.log += printed;
  if (!status) {
    build.end = Build::End::timed_out;
    build.detail = text::format("{:g} s", std::chrono::duration<double>(timeout_).count());
  } else if (status->killed) {
    build.end = Build::End::not_run;
    build.detail = text::format("the compiler was killed ({})", status->crash);
  } else if (!status->crash.empty() || status->code != 0) {
    const bool has_crashed = !status->crash.empty() || tells_of_crash(printed);
    build.end = has_crashed ? Build::End::crashed : Build::End::refused;
    build.detail = status->crash;
  }
  return build.end == Build::End::built;
}

std::string installed_program(const std::string& name) {
  const auto found = files_on_path(name + (os::is_windows ? ".exe" : ""));
  return found.empty() ? "" : found.front();
}

bool is_standard_option(std::string_view option) {
  static const auto standard = text::words(
      "-D* -I* -w -Werror -g -cl-std=* -cl-single-precision-constant -cl-denorms-are-zero "
      "-cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable -cl-strict-aliasing "
      "-cl-uniform-work-group-size -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only "
      "-cl-unsafe-math-optimizations -cl-fast-relaxed-math -cl-kernel-arg-info");
  return text::matches_any(standard, option);
}

Build read_macros(Compiler& compiler, const CompilerChoice& choice) {
  const std::string images = "__IMAGE_SUPPORT__";
  std::set<std::string> names(choice.extensions.begin(), choice.extensions.end());
  names.insert({"cl_khr_fp16", "cl_khr_fp64", images});
  std::erase_if(names, [](const std::string& name) {
    return text::is_digit(name.front()) || !std::all_of(name.begin(), name.end(), text::is_in_name);
  });
  std::string source;
  for (const auto& name : names) source += text::format("#ifdef {0}\n#warning {0}\n#endif\n", name);
  // Some extensions have a macro only from OpenCL C 2.0 on.
  auto build = compiler.build({{{.content = source + empty_kernel}, "-cl-std=CL2.0"}});
  std::erase_if(names, [&](const auto& name) { return !text::contains_word(build.log, name); });
  compiler.claims["CL_DEVICE_IMAGE_SUPPORT"] = names.erase(images) > 0;
  compiler.claims["CL_DEVICE_EXTENSIONS"] = text::Strings(names.begin(), names.end());
  return build;
}

std::string failure_of(const Build& build) {
  if (build.end == Build::End::not_run) return build.detail;
  if (build.end == Build::End::timed_out) return "the compiler did not end within " + build.detail;
  const auto last_words = text::last_words(build.log);
  const auto error = text::first_error(build.log);
  if (build.end == Build::End::refused) return error.empty() ? "it gives no reason" : error;
  const auto& words = last_words.empty() ? error : last_words;
  return text::format("the compiler crashed{}{}",
                      build.detail.empty() ? "" : " (" + build.detail + ")",
                      words.empty() ? "" : ": " + words);
}

}  // namespace clprobe::target
