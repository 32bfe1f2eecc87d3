#include "kernel_source/features.hpp"

#include <algorithm>
#include <array>

#include "kernel_source/rewriter.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

struct Feature {
  std::string_view name;
  std::string_view words;        // globs
  std::string_view others = {};  // claims that bring the same
};

// The first that has a word counts.
constexpr std::array features{
    Feature{"cl_khr_fp64", "double double? double16 convert_double* as_double*", "__opencl_c_fp64"},
    Feature{"cl_khr_fp16", "half half? half16 convert_half* as_half* read_imageh write_imageh"},
    Feature{"CL_DEVICE_IMAGE_SUPPORT", "image?d_*t sampler_t read_image* write_image*"},
    Feature{"cl_khr_subgroup_shuffle", "sub_group_shuffle sub_group_shuffle_xor"},
    Feature{"cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_up sub_group_shuffle_down"},
    Feature{"cl_khr_subgroup_ballot",
            "sub_group_*ballot* sub_group_non_uniform_broadcast sub_group_broadcast_first "
            "get_sub_group_??_mask"},
    Feature{"cl_khr_subgroup_non_uniform_vote", "sub_group_elect sub_group_non_uniform_a*"},
    Feature{"cl_khr_subgroup_non_uniform_arithmetic", "sub_group_non_uniform_*"},
    Feature{"cl_khr_subgroup_rotate", "sub_group_rotate sub_group_clustered_rotate"},
    Feature{"cl_khr_subgroup_clustered_reduce", "sub_group_clustered_*"},
    Feature{"cl_khr_subgroups",
            "sub_group_barrier sub_group_a?? sub_group_broadcast sub_group_reduce_* "
            "sub_group_scan_* get_*sub_group*",
            "__opencl_c_subgroups cl_intel_subgroups"},
    Feature{"cl_intel_subgroups", "intel_sub_group_*"},
    Feature{"cl_amd_media_ops", "amd_*align amd_*pack* amd_lerp amd_sad*"},
    Feature{"cl_amd_media_ops2", "amd_bf? amd_m*3 amd_?sad"},
    Feature{"cl_khr_extended_bit_ops", "bitfield_insert bitfield_extract_* bit_reverse"},
    Feature{"cl_khr_integer_dot_product", "dot_acc_sat* dot_4x8packed_*"},
    Feature{"cl_khr_int64_base_atomics", "atomic_long atomic_ulong"},
    Feature{"__opencl_c_work_group_collective_functions",
            "work_group_a?? work_group_broadcast work_group_reduce_* work_group_scan_*"},
    Feature{"__opencl_c_pipes", "read_pipe write_pipe reserve_*_pipe reserve_id_t"},
    Feature{"__opencl_c_device_enqueue", "enqueue_kernel get_default_queue ndrange_?D ndrange_t"},
    Feature{"__opencl_c_generic_address_space", "to_global to_local to_private __generic"},
    Feature{"__opencl_c_atomic_order_seq_cst", "memory_order_seq_cst"},
    Feature{"__opencl_c_atomic_scope_device", "memory_scope_device"},
    Feature{"__opencl_c_atomic_scope_all_devices", "memory_scope_all_*devices"},
};

struct Overloads {
  std::string_view feature;
  std::string_view functions;
  std::string_view types = "*";
};

constexpr std::string_view atomics_of_2_0 =
    "atomic_fetch_* atomic_load* atomic_store* atomic_exchange* atomic_compare_* atomic_flag_*";

constexpr std::array overloads{
    Overloads{"cl_khr_int64_extended_atomics", "atom_m?? atom_and atom_or atom_xor", "long ulong"},
    Overloads{"cl_khr_int64_base_atomics", "atom_*", "long ulong"},
    Overloads{"cl_ext_float_atomics", "atomic_fetch_*", "atomic_float atomic_double atomic_half"},
    Overloads{"__opencl_c_atomic_scope_device", atomics_of_2_0},
    Overloads{"__opencl_c_atomic_order_seq_cst", atomics_of_2_0},
    Overloads{"cl_khr_integer_dot_product", "dot", "char4 uchar4"},
    Overloads{"cl_khr_3d_image_writes", "write_image*", "image3d_t"},
    Overloads{"cl_khr_depth_images", "*_image*", "image*_depth_t"},
    Overloads{"__opencl_c_read_write_images", "*_image*", "read_write __read_write"},
    Overloads{"cl_khr_subgroup_extended_types", "sub_group_*", "char* uchar* short* ushort*"},
};

constexpr std::string_view built_ins =
    "get_work_dim get_global_* get_local_* get_group_id get_num_groups get_enqueued_* get_fence "
    "get_image_* barrier work_group_barrier *mem_fence async_work_group_* wait_group_events "
    "prefetch atom_* atomic_* memory_order_* memory_scope_* convert_* as_* vload* vstore* "
    "native_* half_* fast_* printf shuffle shuffle2 vec_step select bitselect any all signbit "
    "isequal isnotequal isgreater* isless* isfinite isinf isnan isnormal isordered isunordered "
    "abs abs_diff *_sat hadd rhadd clamp clz ctz mad mad24 mad_hi mul24 mul_hi max min maxmag "
    "minmag popcount rotate upsample degrees radians mix step smoothstep sign cross dot distance "
    "length normalize acos* asin* atan* cbrt ceil copysign cos cosh cospi erf erfc exp exp2 exp10 "
    "expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r log "
    "log2 log10 log1p logb modf nan nextafter pow pown powr remainder remquo rint rootn round "
    "rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc CLK_* CL_VERSION_* M_* FLT_* "
    "DBL_* HALF_* FP_* CHAR_* SCHAR_* UCHAR_MAX SHRT_* USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_* "
    "ULONG_MAX MAXFLOAT HUGE_VAL* INFINITY NAN NULL ATOMIC_* __OPENCL_* kernel_exec";

}  // namespace

std::string feature_behind(const Token& word) {
  if (is_word_among(word,
                    "cl_khr_* cl_ext_* cl_intel_* cl_amd_* cl_nv_* cl_arm_* cl_qcom_* cl_img_* "
                    "cles_khr_* __opencl_c_*"))
    return std::string(word.text);
  for (const auto& feature : features) {
    if (is_word_among(word, feature.words)) return std::string(feature.name);
  }
  return "";
}

std::set<std::string> features_in(const Tokens& tokens) {
  std::set<std::string_view> seen;
  std::set<std::string> all;
  for (const auto& token : tokens) {
    if (seen.insert(token.text).second) all.insert(feature_behind(token));
  }
  all.erase("");
  return all;
}

std::vector<std::string> features_overloading(const Token& function, const Tokens& source) {
  std::vector<std::string> all;
  for (const auto& one : overloads) {
    const auto is_type = [&](const Token& token) { return is_word_among(token, one.types); };
    if (is_word_among(function, one.functions) &&
        std::any_of(source.begin(), source.end(), is_type))
      all.emplace_back(one.feature);
  }
  return all;
}

Version first_version_of(const Token& function) {
  if (is_word_among(function, atomics_of_2_0) ||
      is_word_among(function,
                    "ctz get_*_linear_id get_enqueued_* work_group_* to_* memory_* atomic_init "
                    "atomic_*int atomic_work_item_fence NULL"))
    return version(2, 0);
  return is_word_among(function, "popcount printf") ? version(1, 2) : Version();
}

bool claims_feature(const Claims& claims, std::string_view feature) {
  text::Strings names{std::string(feature)};
  for (const auto& known : features) {
    const auto others = text::words(known.others);
    if (known.name != feature && !text::has(others, feature)) continue;
    names.emplace_back(known.name);
    names.insert(names.end(), others.begin(), others.end());
  }
  const auto versions = claims.c_versions();
  const bool has_all_of_2_0 = std::count(versions.begin(), versions.end(), version(2, 0)) > 0;
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    const bool is_part_of_2_0 =
        name.starts_with("__opencl_c_") && !name.ends_with("fp64") && !name.ends_with("subgroups");
    return claims.has_extension(name) || claims.has_feature(name) || claims.is_true(name) ||
           (has_all_of_2_0 && is_part_of_2_0);
  });
}

bool is_long(const Token& word) {
  return scalar_of(word.text) == "long" || scalar_of(word.text) == "ulong";
}

bool is_built_in(const Token& word) {
  return is_word_among(word, built_ins) || !feature_behind(word).empty();
}

bool is_compilers_own(const Token& word) {
  return is_word_among(word,
                       "__builtin_* asm __asm* __nv* __ockl_* __ocml_* amd_* arm_* intel_* qcom_* "
                       "__int128* _Float16 __fp16 _BitInt _Atomic __sync_* __atomic_* _Generic "
                       "typeof __typeof* __auto_type") &&
         feature_behind(word).empty();
}

}  // namespace clprobe::kernel_source
