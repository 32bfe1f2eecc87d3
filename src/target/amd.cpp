// Clang, called as ROCm's OpenCL runtime calls it.
#include <algorithm>

#include "model/input_error.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "setup/environment.hpp"
#include "target/metadata.hpp"
#include "target/toolkit.hpp"
#include "text/build_options.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

constexpr const char* amd_packages =
    "On Debian or Ubuntu, install clang-15 or a later one, and rocm-device-libs. ROCm has both too";

// Those that the runtime claims on every GPU.
constexpr const char* amd_extensions =
    "-cl-ext=+cl_khr_fp64,+cl_khr_fp16,+cl_khr_byte_addressable_store,+cl_khr_3d_image_writes,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_image2d_from_buffer,"
    "+cl_khr_depth_images,+cl_khr_subgroups,"
    "+cl_amd_media_ops,+cl_amd_media_ops2,+cl_amd_device_attribute_query";

// ROCm's own first, and then the newest: none can read the libraries of a later one.
text::Strings installed_clangs() {
  constexpr int newest = 30;
  constexpr int oldest = 14;
  const auto rocm = variable("ROCM_PATH");
  text::Strings all{(rocm.empty() ? "/opt/rocm" : rocm) + "/llvm/bin/clang"};
  for (int version = newest; version >= oldest; --version)
    all.push_back(installed_program(text::format("clang-{}", version)));
  all.push_back(installed_program("clang"));
  std::erase_if(all, [](const std::string& path) { return !os::is_plain_file(path); });
  return all;
}

// Options with which Clang may find the libraries. It does not know where distributions put them.
std::vector<text::Strings> library_searches() {
  std::vector<text::Strings> all{{}};
  auto folders = os::unsorted_entries("/usr/lib");
  folders.insert(folders.end(), {"/usr/lib", "/usr/lib64"});
  for (const auto& folder : folders) {
    if (const auto path = folder + "/amdgcn/bitcode"; os::is_plain_file(path + "/opencl.bc"))
      all.push_back({"--rocm-device-lib-path=" + path});
  }
  return all;
}

// From what "clang -###" prints, in which each argument is quoted.
text::Strings libraries_in(std::string_view command) {
  text::Strings all;
  const auto pieces = text::split(command, '"');
  for (std::size_t i = 0; i + 2 < pieces.size(); ++i) {
    if (pieces[i] == "-mlink-builtin-bitcode")
      all.push_back(text::replace_all(pieces[i + 2], "\\\\", "\\"));
  }
  return all;
}

std::string clang_version_in(std::string_view output) {
  const auto words = text::words(output);
  const auto before = std::find(words.begin(), words.end(), "version");
  return words.end() - before > 1 ? "clang " + before[1] : "";
}

// The runtime takes off quotes only if they stand around the whole value.
std::string value_of_option(std::string_view option) {
  const auto value = text::trim(option.substr(2));
  const bool is_quoted = value.size() > 1 && value.starts_with('"') && value.ends_with('"');
  return std::string(is_quoted ? value.substr(1, value.size() - 2) : value);
}

class AmdCompiler : public Compiler {
 public:
  AmdCompiler(CompilerChoice choice, std::string clang)
      : choice_(std::move(choice)), clang_(std::move(clang)) {
    const auto is_among = [&](const char* globs) {
      return text::matches_any(text::words(globs), choice_.gpu);
    };
    is_of_1_2_ = is_among("gfx6?? gfx7?? gfx8??");
    platform = "AMD offline compiler";
    claims = {{"CL_DEVICE_VERSION", is_of_1_2_ ? "OpenCL 1.2" : "OpenCL 2.0"},
              {"CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 2.0"}};
    if (is_among("gfx7?? gfx8?? gfx90? gfx94? gfx10?? gfx11?? gfx120?"))
      claims["CL_DEVICE_LOCAL_MEM_SIZE"] = 65536U;
  }

  // Says why it cannot build, or else "".
  std::string prepare(const text::Strings& library_search) {
    Workshop shop(choice_.timeout);
    auto arguments = library_search;
    arguments.insert(arguments.end(), {"-###", "-S", shop.write("empty.cl", empty_kernel)});
    run_clang(shop, arguments);
    libraries_ = libraries_in(shop.build.log);
    if (libraries_.empty()) {
      if (shop.build.end == Build::End::built) shop.build.end = Build::End::refused;
      return failure_of(shop.build);
    }
    version = clang_version_in(shop.build.log);
    const auto trial = read_macros(*this, choice_);
    return trial.end == Build::End::built ? "" : failure_of(trial);
  }

  bool takes(std::string_view option) const override {
    return is_standard_option(option) || text::has({"-O0", "-O1", "-O2", "-O3"}, option);
  }

  // Each unit is optimised by itself, and again once it is linked with the others and the
  // libraries.
  Build build(const std::vector<launch::Unit>& units) const override {
    Workshop shop(choice_.timeout);
    text::Strings link{"-nogpulib", "-S", "-w", "-mllvm", "-amdgpu-internalize-symbols"};
    for (std::size_t i = 0; i < units.size(); ++i) {
      const auto bitcode = shop.path(text::format("unit{}.bc", i));
      if (!compile(shop, units[i], bitcode)) return shop.build;
      link.insert(link.end(), {"-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode});
    }
    // Only what is needed by then is taken from a library, so Clang's own order would not do.
    for (const auto& library : libraries_)
      link.insert(link.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library});
    for (const auto& option : text::options_in(units.front().options)) {
      if (option.starts_with("-cl-") || option.starts_with("-O")) link.push_back(option);
    }
    link.insert(link.end(), {shop.write("link.cl", ""), "-o", shop.path("program.s")});
    if (!run_clang(shop, link)) return shop.build;
    const auto assembly = text::replace_all(shop.read("program.s"), "\r", "");
    shop.build.kernels = kernels_in_amd_assembly(assembly);
    shop.build.undefined = undefined_in_amd_assembly(assembly);
    return shop.build;
  }

 private:
  bool run_clang(Workshop& shop, text::Strings arguments) const {
    arguments.insert(arguments.begin(),
                     {"-target", "amdgcn-amd-amdhsa", "-mcpu=" + choice_.gpu, "-O3", "-x", "cl",
                      "-cl-std=CL1.2", "-fno-crash-diagnostics"});
    return shop.run(clang_, arguments);
  }

  bool compile(Workshop& shop, const launch::Unit& unit, const std::string& bitcode) const {
    text::Strings arguments{"-nogpulib",
                            "-c",
                            "-emit-llvm",
                            "-o",
                            bitcode,
                            "-Xclang",
                            amd_extensions,
                            "-cl-no-stdinc",
                            "-include",
                            "opencl-c.h",
                            "-D__IMAGE_SUPPORT__=1",
                            is_of_1_2_ ? "-D__OPENCL_VERSION__=120" : "-D__OPENCL_VERSION__=200"};
    // With its new kind of pointers, Clang 15 drops calls of printf or crashes on them.
    if (version.starts_with("clang 15."))
      arguments.insert(arguments.end(), {"-Xclang", "-no-opaque-pointers"});
    // The runtime's header is precompiled, so the user's macros must come after it here too.
    std::string macros = "#line 1 \"options\"\n";
    for (const auto& option : text::options_in(unit.options)) {
      if (option.starts_with("-D")) {
        const auto macro = value_of_option(option);
        const auto sign = macro.find('=');
        macros += text::format("#define {} {}\n", macro.substr(0, sign),
                               sign == macro.npos ? "1" : macro.substr(sign + 1));
      } else {
        arguments.push_back(option.starts_with("-I") ? "-I" + value_of_option(option) : option);
      }
      if (option.starts_with("-cl-std=") && !option.starts_with("-cl-std=CL1"))
        arguments.emplace_back("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=1073741824");
    }
    arguments.push_back(shop.write("source.cl", macros + unit.program.content));
    return run_clang(shop, arguments);
  }

  CompilerChoice choice_;
  std::string clang_;
  bool is_of_1_2_ = false;
  text::Strings libraries_;
};

}  // namespace

std::unique_ptr<Compiler> amd_compiler(const CompilerChoice& choice) {
  if (!text::glob_matches("gfx???*", choice.gpu))
    throw InputError("an AMD GPU has a name such as gfx1030, which clinfo shows as its device's");
  const auto clangs = installed_clangs();
  if (clangs.empty()) throw InputError(text::format("there is no Clang. {}", amd_packages));
  const auto searches = library_searches();
  std::string problem;
  for (const auto& clang : clangs) {
    auto compiler = std::make_unique<AmdCompiler>(choice, clang);
    std::string own;
    for (const auto& search : searches) {
      if (own = compiler->prepare(search); own.empty()) return compiler;
    }
    if (!problem.empty()) continue;
    const auto name = os::file_name(clang);
    problem =
        text::contains(own, "invalid target ID")
            ? text::format("{} does not know {}. Check the name, or install a later Clang", name,
                           choice.gpu)
        : text::contains(own, "device library for " + choice.gpu)
            ? text::format(
                  "ROCm's device libraries lack {}. Install a later "
                  "rocm-device-libs, or ROCm",
                  choice.gpu)
        : text::contains(own, "device library")
            ? text::format("{} finds no device libraries. {}", name, amd_packages)
            : text::format("{} cannot build an empty kernel ({}). {}", name, own, amd_packages);
  }
  throw InputError(problem);
}

}  // namespace clprobe::target
