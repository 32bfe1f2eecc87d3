// ocloc, which holds the compiler of Intel's GPU driver.
#include <algorithm>
#include <array>

#include "model/input_error.hpp"
#include "target/metadata.hpp"
#include "target/toolkit.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::target {
namespace {

// What the driver claims for a family of GPUs, and its ocloc of 2022 does not tell the compiler.
// GPUs that are not listed need a later ocloc, which does.
struct IntelFamily {
  const char* devices;  // globs
  unsigned group_limit;
  unsigned local_bytes;
  bool has_images;
  bool has_local_block_io;
  bool has_matrices;
};
constexpr std::array intel_families{
    IntelFamily{"bdw skl kbl cfl apl bxt glk whl aml cml icl icllp lkf ehl jsl", 256, 65536, true,
                false, false},
    IntelFamily{"tgl tgllp rkl adl-? rpl-? dg1", 512, 65536, true, true, false},
    IntelFamily{"dg2 dg2-* acm-* ats-*", 1024, 65536, true, true, true},
    IntelFamily{"pvc pvc-*", 1024, 131072, false, true, true},
};

std::string extensions_of(const IntelFamily& family) {
  std::string all = "-cl-ext=+cl_intel_unified_shared_memory";
  if (family.has_images) {
    all +=
        ",+cl_khr_depth_images,+cl_khr_image2d_from_buffer,+cl_khr_mipmap_image,"
        "+cl_khr_mipmap_image_writes,+cl_intel_media_block_io,+cl_intel_planar_yuv,+cl_intel_"
        "packed_yuv";
  } else {
    all += ",+cl_intel_subgroup_extended_block_read,+cl_khr_subgroup_named_barrier";
  }
  if (family.has_local_block_io) all += ",+cl_intel_subgroup_local_block_io";
  if (family.has_matrices) {
    all +=
        ",+cl_intel_bfloat16_conversions,+cl_intel_dot_accumulate,"
        "+cl_intel_subgroup_matrix_multiply_accumulate,"
        "+cl_intel_subgroup_split_matrix_multiply_accumulate";
  }
  return all;
}

// The compiler's own messages. ocloc also repeats its command, with the user's options.
std::string without_ocloc_remarks(std::string_view log) {
  std::string kept;
  for (const auto line : text::lines(log)) {
    if (line.starts_with("Command was: ")) continue;
    if (!text::matches_any({"Build succeeded*", "Build failed with error code*",
                            "Compilation from IR*", "Linker execution has succeeded*"},
                           line))
      kept.append(line) += '\n';
  }
  return std::string(text::trim(kept));
}

class IntelCompiler : public Compiler {
 public:
  IntelCompiler(CompilerChoice choice, std::string ocloc)
      : choice_(std::move(choice)), ocloc_(std::move(ocloc)) {
    platform = "Intel offline compiler";
    claims = {{"CL_DEVICE_VERSION", "OpenCL 3.0"},
              {"CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 1.2"},
              {"CL_DEVICE_IL_VERSION", "SPIR-V_1.2"}};
    for (const auto* offered : {"1.0.0", "1.1.0", "1.2.0", "3.0.0"}) {
      claims["CL_DEVICE_OPENCL_C_ALL_VERSIONS"].push_back(
          Fields{{"name", "OpenCL C"}, {"version", offered}});
    }
    for (const auto& family : intel_families) {
      if (!text::matches_any(text::words(family.devices), choice_.gpu)) continue;
      claims["CL_DEVICE_MAX_WORK_GROUP_SIZE"] = family.group_limit;
      claims["CL_DEVICE_LOCAL_MEM_SIZE"] = family.local_bytes;
      internal_options_ = {"-internal_options", extensions_of(family)};
    }
    // An old one prints its manual instead.
    if (Workshop shop(choice_.timeout); shop.run(ocloc_, {"--version"})) {
      const auto words = text::words(shop.build.log);
      if (words.size() == 1) version = words.front();
    }
  }

  bool takes(std::string_view option) const override {
    return is_standard_option(option) ||
           text::matches_any({"-cl-no-subgroup-ifp", "-cl-intel-*", "-ze-*"}, option);
  }

  // Only the format "zebin" describes kernels, but drivers of old GPUs use another by default.
  Build build(const std::vector<launch::Unit>& units) const override {
    auto given = units;
    auto built = build_as(given, {"--format", "zebin"});
    // Unlike the driver, ocloc turns on an extension that breaks its header in OpenCL C 1.1.
    if (text::contains(built.log, "unknown type name 'intel_sub_group_avc_")) {
      for (auto& unit : given)
        unit.options = text::replace_all(unit.options, "-cl-std=CL1.1", "-cl-std=CL1.2");
      built = build_as(given, {"--format", "zebin"});
    }
    if (built.end == Build::End::refused || built.end == Build::End::crashed)
      built = build_as(given, {});
    built.log = without_ocloc_remarks(built.log);
    return built;
  }

 private:
  bool compile(Workshop& shop, const std::string& input, const std::string& options,
               const std::string& output, text::Strings arguments) const {
    arguments.insert(arguments.begin(),
                     {"compile", "-file", input, "-device", choice_.gpu, "-options", options,
                      "-out_dir", shop.path(""), "-output", output, "-output_no_suffix"});
    arguments.insert(arguments.end(), internal_options_.begin(), internal_options_.end());
    return shop.run(ocloc_, arguments);
  }

  bool link(Workshop& shop, const std::vector<launch::Unit>& units) const {
    text::Strings arguments{"link", "-out", shop.path("linked.bc"), "-out_format", "LLVM_BC"};
    for (std::size_t i = 0; i < units.size(); ++i) {
      const auto& [program, options] = units[i];
      const auto name = text::format("unit{}", i);
      const auto input = shop.write(name + (program.is_spirv ? ".spv" : ".cl"), program.content);
      if (!program.is_spirv && !compile(shop, input, options, name, {"-spv_only"})) return false;
      arguments.insert(arguments.end(), {"-file", shop.path(name + ".spv")});
    }
    return shop.run(ocloc_, arguments);
  }

  Build build_as(const std::vector<launch::Unit>& units, text::Strings arguments) const {
    Workshop shop(choice_.timeout);
    const auto& [program, options] = units.front();
    auto input = shop.path("linked.bc");
    if (units.size() > 1) {
      if (!link(shop, units)) return shop.build;
      arguments.emplace_back("-llvm_input");
    } else {
      input = shop.write(program.is_spirv ? "source.spv" : "source.cl", program.content);
      if (program.is_spirv) arguments.emplace_back("-spirv_input");
    }
    if (!compile(shop, input, options, "program", arguments)) return shop.build;
    // Later releases add the extension.
    const auto binary = shop.read("program") + shop.read("program.bin");
    if (binary.empty() || binary.starts_with("!<arch>")) {
      return {.end = Build::End::not_run,
              .detail = binary.empty() ? "ocloc wrote no binary" : "that is a family of GPUs"};
    }
    shop.build.kernels = kernels_in_intel_binary(binary, shop.build.log);
    shop.build.undefined = undefined_in_intel_binary(binary);
    return shop.build;
  }

  CompilerChoice choice_;
  std::string ocloc_;
  text::Strings internal_options_;
};

}  // namespace

std::unique_ptr<Compiler> intel_compiler(const CompilerChoice& choice) {
  constexpr const char* names = "'ocloc compile --help' lists names such as skl, tgllp and dg2";
  if (text::is_digit(choice.gpu.front()))
    throw InputError(text::format("give the GPU's name, and no number: {}", names));
  const auto ocloc = installed_program("ocloc");
  if (ocloc.empty()) {
    throw InputError(
        "there is no ocloc on the PATH. On Debian or Ubuntu, install intel-opencl-icd. Elsewhere "
        "the package is intel-ocloc");
  }
  auto compiler = std::make_unique<IntelCompiler>(choice, ocloc);
  const auto trial = read_macros(*compiler, choice);
  if (trial.end == Build::End::built) return compiler;
  throw InputError(
      text::format("ocloc cannot build an empty kernel for it ({}). {}", failure_of(trial), names));
}

}  // namespace clprobe::target
