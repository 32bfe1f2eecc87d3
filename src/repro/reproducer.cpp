#include "repro/reproducer.hpp"

#include <algorithm>

#include "os/inspection.hpp"
#include "repro/c_text.hpp"
#include "repro/trace_slice.hpp"
#include "reproducer_helpers.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

struct Helper {
  std::string name;
  std::string code;
};

// Those of core.c come first, as the others use them.
std::vector<Helper> all_helpers() {
  std::vector<text::EmbeddedFile> files(reproducer_helpers::all_files);
  std::stable_partition(files.begin(), files.end(), [](const text::EmbeddedFile& file) {
    return file.name == reproducer_helpers::core.name;
  });
  constexpr std::string_view marker = "//@ ";
  std::vector<Helper> helpers;
  for (const auto& file : files) {
    helpers.emplace_back();  // takes the file's own heading
    for (const auto line : text::lines(file.content)) {
      if (line.starts_with(marker)) {
        helpers.push_back({std::string(line.substr(marker.size()))});
      } else {
        helpers.back().code.append(line) += '\n';
      }
    }
  }
  return helpers;
}

// The code without its string literals and comments, whose words name nothing.
std::string only_code(std::string_view code) {
  std::string kept;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '"') {
      for (++i; i < code.size() && code[i] != '"'; ++i) i += code[i] == '\\' ? 1 : 0;
    } else if (code.substr(i, 2) == "/*") {
      i = std::min(code.find("*/", i + 2), code.size()) + 1;
    } else {
      kept += code[i];
    }
  }
  return kept;
}

std::string helpers_for(const std::string& program) {
  const auto helpers = all_helpers();
  auto uses = only_code(program);
  std::string code;
  for (auto helper = helpers.rbegin(); helper != helpers.rend(); ++helper) {
    if (!text::contains_word(uses, helper->name)) continue;
    uses += only_code(helper->code);
    code.insert(
        0, std::string(text::trim(helper->code)) + (helper->code.starts_with('#') ? "\n" : "\n\n"));
  }
  return code;
}

// Apple's OpenCL is a framework, which has its own headers, and which no ICD loader can reach.
bool is_in_framework(const DeviceReport& device) { return device.platform == "Apple"; }

// The framework has no cl_half.h, but its compiler has the type.
constexpr const char* apple_half_to_float =
    "#define cl_half_to_float(half) ((float)(union { cl_half bits; __fp16 value; }){half}.value)\n";

std::string includes_for(const std::string& program, bool for_framework) {
  const auto code = only_code(program);
  const auto uses = [&](std::initializer_list<const char*> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return text::contains_word(code, word); });
  };
  const bool needs_posix = uses({"dup", "mkdir", "mkdtemp", "nanosleep", "clock_gettime"});
  // On macOS that would hide mkdtemp.
  const bool asks_for_posix = needs_posix && !for_framework && !os::is_macos;
  std::string lines = asks_for_posix ? "#define _POSIX_C_SOURCE 200809L\n" : "";
  lines +=
      for_framework
          ? "#define CL_SILENCE_DEPRECATION\n"
          : "#define CL_TARGET_OPENCL_VERSION 300\n#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n";
  if (uses({"clCreateImage2D", "clCreateImage3D", "clEnqueueMarker", "clEnqueueBarrier",
            "clEnqueueWaitForEvents"})) {
    lines += "#define CL_USE_DEPRECATED_OPENCL_1_1_APIS\n";
  }
  text::Strings headers{for_framework ? "OpenCL/cl.h" : "CL/cl.h", "stdio.h", "stdlib.h",
                        "string.h"};
  if (uses({"NAN", "INFINITY", "isnan"})) headers.emplace_back("math.h");
  if (uses({"clock", "time", "nanosleep", "clock_gettime"})) headers.emplace_back("time.h");
  const bool reads_half = uses({"cl_half_to_float"});
  if (reads_half && !for_framework) headers.emplace_back("CL/cl_half.h");
  if (uses({"signal"})) headers.emplace_back("signal.h");
  if (needs_posix) headers.insert(headers.end(), {"sys/stat.h", "unistd.h"});
  for (const auto& header : headers) lines += "#include <" + header + ">\n";
  return lines + (reads_half && for_framework ? apple_half_to_float : "") + "\n";
}

// As pick_device() describes it, up to where the report may have mended a name.
std::string searchable(const DeviceReport& device) {
  const auto name = device.name + ", " + device.platform;
  return c_text::string_literal(
      name.substr(0, std::min(name.find("\xEF\xBF\xBD"), name.find(" [...] "))));
}

}  // namespace

const char* link_option_for(const DeviceReport& device) {
  return is_in_framework(device) ? "-framework OpenCL" : "-lOpenCL";
}

std::string reproducer_heading(const DeviceReport& device, const Result& result,
                               const char* usage) {
  const auto seen_on =
      text::format("{}, {} {}", device.name, device.platform, device.driver_version);
  const auto finding = result.failed() ? text::format("fails on {}: {}", seen_on, result.summary)
                                       : text::format("passes on {}: {}", seen_on, result.purpose);
  text::Strings lines;
  text::Strings paragraphs{text::format("clprobe's {} {}.", result.id, finding)};
  if (!result.spec.empty()) paragraphs.push_back("See " + result.spec);
  paragraphs.emplace_back(usage);
  for (const auto& paragraph : paragraphs) {
    for (auto& line : text::wrapped(c_text::comment_text(paragraph), 114))
      lines.push_back(std::move(line));
  }
  return "/* " + text::join(lines, "\n * ") + " */\n";
}

std::string render_reproducer(const trace::Trace& steps, const DeviceReport& device,
                              const Result& result, std::chrono::milliseconds timeout) {
  const auto [sources, body] = as_c_statements(essential_steps(steps, result));
  if (body.empty()) throw NotExpressible("the driver failed before the probe began");
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(timeout).count();
  const auto watchdog = result.outcome == Outcome::timeout
                            ? text::format("  give_up_after({} /* seconds */);\n", seconds)
                            : "";
  const auto main = text::format(
      "int main(int argc, char** argv) {{\n"
      "{}"
      "  pick_device(argc > 1 ? argv[1] : {});\n"
      "{}"
      "  puts(\"ok\");\n"
      "}}\n",
      watchdog, searchable(device), body);
  const auto code = helpers_for(main) + sources + main;
  const auto usage = text::format(
      "Build it with 'cc FILE.c {}'. It exits with 0 if all is right. An argument names another "
      "device.",
      link_option_for(device));
  return reproducer_heading(device, result, usage.c_str()) +
         includes_for(code, is_in_framework(device)) + code;
}

}  // namespace clprobe
